// Which of its ways to a vocabulary the converter takes: see each architecture's `set_vocab`.
import { Folder } from '../../folder/folder';
import { FILE } from '../../formats/file-kinds';
import { textSections } from '../../formats/kinds/model-config';
import { booleanOf, get, itemsOf, stringOf } from '../../syntax/json/nodes';
import { entryOf } from '../../text/collections';
import converter from './converter.json';

/** From tokenizer.model; from a tokenizer.json of Llama's kind, without scores or with its merges; or as byte-level BPE. */
export type Way = 'pieces' | 'unscored' | 'merges' | 'bytes';

export interface Architecture {
  /** It takes the first that the folder has the files for. */
  ways: Way[];
  /** Whether it turns the space before a text off: always, or as add_prefix_space says. */
  space?: 'never' | 'as-set';
  /** An ID that it makes an end of turn. */
  eotId?: number;
  /** The tokens that get the roles which the folder leaves empty. It raises if one is no added token. */
  roles?: Record<string, string>;
  /** Those that it keeps in the output, though they are special. */
  visible?: string[];
  /** Phi-3's own code also reads tokenizer.json's added tokens, and goes by their flags alone. */
  isPhi?: boolean;
}

const END = '<|endoftext|>';

const FAMILIES: Record<string, Architecture> = {
  default: { ways: ['bytes'] },
  llama: { ways: ['pieces', 'unscored', 'bytes'], space: 'as-set' },
  qwen: { ways: ['pieces', 'bytes'] },
  gemma: { ways: ['pieces'], space: 'never', eotId: 107 },
  gemma2: { ways: ['pieces'], space: 'never' },
  gemma3: { ways: ['pieces', 'bytes'], space: 'never' },
  gemma4: {
    ways: ['merges'],
    visible: [
      '<|channel>',
      '<channel|>',
      '<|tool_call>',
      '<tool_call|>',
      '<|tool_response>',
      '<tool_response|>',
      '<|"|>',
    ],
  },
  pieces: { ways: ['pieces'] },
  chatglm: { ways: ['bytes'], roles: { eos: END, eot: '<|user|>', unk: END } },
  glm4: { ways: ['bytes'], roles: { eos: END, eot: '<|user|>', unk: END, bos: END } },
  glm: { ways: ['bytes'], roles: { bos: '[gMASK]', eot: '<|user|>', unk: END, eom: '<|observation|>' } },
  phi3: { ways: ['pieces'], isPhi: true },
};

const architecturesIn = (folder: Folder): string[] =>
  textSections(folder.facts('modelConfig')?.root).flatMap(
    (section) => stringOf(itemsOf(get(section, 'architectures'))[0]) ?? [],
  );

export const architectureOf = (folder: Folder): string | undefined => architecturesIn(folder).at(-1);

export const isConvertible = (folder: Folder): boolean =>
  architecturesIn(folder).some((name) => Object.hasOwn(converter.architectures, name));

export function convertedAs(folder: Folder): Architecture | undefined {
  const family = entryOf(FAMILIES, entryOf<string | null>(converter.architectures, architectureOf(folder) ?? '') ?? '');
  const isPhi4 = family?.isPhi && stringOf(folder.setting('tokenizerConfig', 'tokenizer_class')) === 'GPT2Tokenizer';
  return isPhi4 ? FAMILIES.default : family;
}

function isOfLlamasKind(folder: Folder): boolean {
  const model = folder.setting('tokenizer', 'model');
  const decoder = stringOf(get(folder.setting('tokenizer', 'decoder'), 'type'));
  return (
    stringOf(get(model, 'type')) === 'BPE' && booleanOf(get(model, 'byte_fallback')) === true && decoder === 'Sequence'
  );
}

/** None if the folder lacks the files for all of them. */
export const wayFor = (folder: Folder, { ways }: Architecture): Way | undefined =>
  ways.find((way) =>
    way === 'pieces' ? folder.names.includes(FILE.sentencePiece) : way === 'bytes' || isOfLlamasKind(folder),
  );
