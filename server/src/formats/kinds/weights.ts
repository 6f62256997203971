import { readGgufHeader } from '../../syntax/gguf/header';
import { readHeader } from '../../syntax/safetensors/header';
import { decode } from '../../text/utf8';
import type { BinaryFormat, ByteSource, JsonFormat } from '../format';
import { readGguf } from '../gguf';

const IN_CONFIG = { file: 'config.json', key: 'model_type' };
/** What git-annex and Xet leave in the place of a file that was not downloaded. */
const POINTER = /^(\/annex\/objects\/|# xet version)/;

const isPointer = (bytes: ByteSource): boolean =>
  POINTER.test(decode(bytes.read({ start: 0, end: Math.min(bytes.size, 16) })));

export const weightsFormat: BinaryFormat = {
  name: 'model.safetensors',
  alsoNamed: ['*.safetensors'],
  content: 'binary',
  isBulk: true,
  shownOn: IN_CONFIG,
  read({ bytes, facts }) {
    if (!isPointer(bytes)) facts.header = readHeader(bytes.size, (span) => bytes.read(span));
  },
};

export const ggufFormat: BinaryFormat = {
  name: 'model.gguf',
  alsoNamed: ['*.gguf'],
  content: 'binary',
  isBulk: true,
  shownOn: IN_CONFIG,
  read({ file, bytes, facts }) {
    if (!isPointer(bytes))
      facts.gguf = readGguf(
        file,
        readGgufHeader(bytes.size, (span) => bytes.read(span)),
      );
  },
};

export const weightsIndexFormat: JsonFormat = {
  name: 'model.safetensors.index.json',
  content: 'json',
  isBulk: true,
  read: () => undefined,
};

export const adapterConfigFormat: JsonFormat = { name: 'adapter_config.json', content: 'json', read: () => undefined };

/** Only their presence counts. */
const unopened = (name: string, ...alsoNamed: string[]): BinaryFormat => ({
  name,
  alsoNamed,
  content: 'binary',
  isBulk: true,
  shownOn: IN_CONFIG,
  read: () => undefined,
});

export const pickledWeightsFormat = unopened('pytorch_model.bin', 'pytorch_model-*.bin', 'adapter_model.bin');
export const otherVocabularyFormat = unopened('tekken.json', '*.tiktoken', 'tiktoken.model', '*.spm');
/** sentence-transformers saves it. */
export const embedderModulesFormat = unopened('modules.json');
