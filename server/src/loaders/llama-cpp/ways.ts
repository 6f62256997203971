// Which of its three ways to a vocabulary the converter takes: see each architecture's `set_vocab`.
import converter from './converter.json';
import { Folder } from '../../folder/folder';
import { FILE } from '../../formats/file-kinds';
import { textSections } from '../../formats/kinds/model-config';
import { booleanOf, get, itemsOf, stringOf } from '../../syntax/json/nodes';
import { entryOf, isDefined } from '../../text/collections';

/** From tokenizer.model; from a tokenizer.json of Llama's kind, without scores; or as byte-level BPE. */
export type Way = 'pieces' | 'unscored' | 'bytes';

export interface Family {
  /** It takes the first that the folder has the files for. */
  ways: Way[];
  /** Whether it turns the space before a text off: always, or as add_prefix_space says. */
  space?: 'never' | 'as-set';
  /** An ID that it makes an end of turn. */
  eotId?: number;
  /** Phi-3's own code also reads tokenizer.json's added tokens, and goes by their flags alone. */
  isPhi?: boolean;
}

const FAMILIES: Record<string, Family> = {
  default: { ways: ['bytes'] },
  llama: { ways: ['pieces', 'unscored', 'bytes'], space: 'as-set' },
  qwen: { ways: ['pieces', 'bytes'] },
  gemma: { ways: ['pieces'], space: 'never', eotId: 107 },
  gemma2: { ways: ['pieces'], space: 'never' },
  gemma3: { ways: ['pieces', 'bytes'], space: 'never' },
  phi3: { ways: ['pieces'], isPhi: true },
};

export function architectureOf(folder: Folder): string | undefined {
  const sections = textSections(folder.facts('modelConfig')?.root);
  return sections.map((section) => stringOf(itemsOf(get(section, 'architectures'))[0])).findLast(isDefined);
}

export function familyOfModel(folder: Folder): Family | undefined {
  const family = entryOf(FAMILIES, entryOf(converter.architectures, architectureOf(folder) ?? '') ?? '');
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

/** None if it needs a tokenizer.model that is not there. */
export const wayFor = (folder: Folder, { ways }: Family): Way | undefined =>
  ways.find((way) =>
    way === 'pieces' ? folder.names.includes(FILE.sentencePiece) : way === 'bytes' || isOfLlamasKind(folder),
  );
