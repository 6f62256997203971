import { get, type JsonNode, membersOf } from '../syntax/json/nodes';
import type { BinaryFormat, FileFormat } from './format';
import { addedTokensFormat } from './kinds/added-tokens';
import { mergesFormat, vocabTextFormat } from './kinds/line-files';
import { generationConfigFormat, modelConfigFormat } from './kinds/model-config';
import { preprocessorConfigFormat, processorConfigFormat } from './kinds/processor-config';
import { sentencePieceFormat } from './kinds/sentencepiece';
import { specialTokensMapFormat } from './kinds/special-tokens-map';
import { namedTemplateFormat, processorTemplateFormat, templateFormat } from './kinds/templates';
import { tokenizerConfigFormat } from './kinds/tokenizer-config';
import { tokenizerFormat } from './kinds/tokenizer-json';
import { vocabJsonFormat } from './kinds/vocab-json';
import {
  adapterConfigFormat,
  embedderModulesFormat,
  ggufFormat,
  otherVocabularyFormat,
  pickledWeightsFormat,
  weightsFormat,
  weightsIndexFormat,
} from './kinds/weights';

/** Every kind of file that we read. A file of another name takes the first kind whose shape it has. */
export const FORMATS = {
  addedTokens: addedTokensFormat,
  tokenizer: tokenizerFormat,
  tokenizerConfig: tokenizerConfigFormat,
  specialTokensMap: specialTokensMapFormat,
  vocabJson: vocabJsonFormat,
  merges: mergesFormat,
  vocabText: vocabTextFormat,
  sentencePiece: sentencePieceFormat,
  modelConfig: modelConfigFormat,
  generationConfig: generationConfigFormat,
  template: templateFormat,
  namedTemplate: namedTemplateFormat,
  processorTemplate: processorTemplateFormat,
  processorConfig: processorConfigFormat,
  preprocessorConfig: preprocessorConfigFormat,
  adapterConfig: adapterConfigFormat,
  weights: weightsFormat,
  weightsIndex: weightsIndexFormat,
  pickledWeights: pickledWeightsFormat,
  gguf: ggufFormat,
  otherVocabulary: otherVocabularyFormat,
  embedderModules: embedderModulesFormat,
} satisfies Record<string, FileFormat>;

export type FileKind = keyof typeof FORMATS;
export type TextKind = { [Kind in FileKind]: (typeof FORMATS)[Kind] extends BinaryFormat ? never : Kind }[FileKind];

const KINDS = Object.keys(FORMATS) as FileKind[];
const namesOf = ({ name, alsoNamed = [] }: FileFormat): string[] => [name, ...alsoNamed];

/** The usual name of each kind. */
export const FILE = Object.fromEntries(KINDS.map((kind) => [kind, FORMATS[kind].name])) as Record<FileKind, string>;

export const CONFIGURATION_FILE = '.tokenizer-lens.json';

/** The names of all kinds that pass a test, as globs. */
export const globsOf = (wanted: (format: FileFormat) => boolean = () => true): string[] =>
  Object.values<FileFormat>(FORMATS).filter(wanted).flatMap(namesOf);

/** The folders inside a model's folder that hold files of ours. */
export const SUBFOLDERS = [...new Set(globsOf().flatMap((glob) => glob.split('/').slice(0, -1)))];

const PATTERNS = KINDS.map((kind) => {
  const choices = namesOf(FORMATS[kind]).map((glob) => glob.replaceAll('.', '\\.').replaceAll('*', '[^/]*'));
  return { kind, pattern: new RegExp(`^(${choices.join('|')})$`) };
});

/** `name` is relative to the folder, with `/` between its parts. */
export const kindOfName = (name: string): FileKind | undefined =>
  PATTERNS.find(({ pattern }) => pattern.test(name))?.kind;

export const isGguf = (name: string): boolean => kindOfName(name) === 'gguf';

export const isJinja = (name: string): boolean => /\.(jinja2?|j2)$/i.test(name);

/** Other projects write Jinja too, and a web page may show `messages` of its own. */
export const readsChat = (source: string): boolean =>
  [/\bmessages\b/, /\brole\b/, /\bcontent\b/].every((word) => word.test(source)) &&
  !/\{%[-+]?\s*(extends|block|include|import|from)\b|<(html|div|li)\b/i.test(source);

/** A GGUF file is a model of its own, and a file of another name is taken alone. */
export const standsForFolder = (name: string): boolean => kindOfName(name) !== undefined && !isGguf(name);

/** While an edit is written, a file's new and old bytes lie beside it, as `.NAME.PID.new` and `.NAME.PID.old`. */
export interface StagedName {
  name: string;
  pid: number;
  side: 'new' | 'old';
}

export const stagedName = ({ name, pid, side }: StagedName): string => name.replace(/[^/]+$/, `.$&.${pid}.${side}`);

export function readStagedName(staged: string): StagedName | undefined {
  const [, folder = '', base = '', pid, side] = /^(.*\/)?\.([^/]+)\.(\d+)\.(new|old)$/.exec(staged) ?? [];
  const name = folder + base;
  return kindOfName(name) ? { name, pid: Number(pid), side: side === 'new' ? 'new' : 'old' } : undefined;
}

/** Whether a folder's findings may change with a file of this name. */
export const bearsOnFolder = (name: string): boolean =>
  name === CONFIGURATION_FILE || kindOfName(name) !== undefined || readStagedName(name) !== undefined;

export const formatOf = (kind: FileKind | undefined): FileFormat | undefined => kind && FORMATS[kind];

export const isBinary = (name: string): boolean => formatOf(kindOfName(name))?.content === 'binary';

export const isTokenizerFile = (name: string): boolean => formatOf(kindOfName(name))?.marksFolder === true;

/** With a model's config beside them, transformers loads these files alone. */
export const BARE_VOCABULARIES = [FILE.vocabText, FILE.vocabJson];

/** Whether a folder with these files is ours. */
export const isModelFolder = (names: readonly string[]): boolean =>
  names.some(isTokenizerFile) ||
  names.includes(FILE.adapterConfig) ||
  (names.includes(FILE.modelConfig) && BARE_VOCABULARIES.some((name) => names.includes(name)));

/** Whether it holds something to check: a tokenizer, or a chat template alone. */
export const holdsSubject = (names: readonly string[]): boolean =>
  isModelFolder(names) || names.includes(FILE.template);

/** The kind of a JSON file whose name does not tell. A model's config has none: alone, it is not ours. */
export function kindOfShape(root: JsonNode | undefined): FileKind | undefined {
  if (get(root, 'model_type') || get(root, 'transformers_version')) return undefined;
  return KINDS.find((kind) => {
    const format = formatOf(kind);
    return format?.content === 'json' && format.hasShape?.(membersOf(root));
  });
}

/** By its name, it may hold training rows. */
export const isDataFile = (name: string): boolean =>
  /\.(jsonl?|ndjson|parquet|arrow|[ct]sv|gz)$/i.test(name) && !kindOfName(name) && name !== CONFIGURATION_FILE;

export const fileOfTemplate = (name: string): string =>
  name === 'default' ? FILE.template : FILE.namedTemplate.replace('*', () => name);

/** The names of all parts of a split GGUF model, by that of one. None for another name. */
export function partsNamedLike(name: string): string[] {
  const [, stem, parts = '0'] = /^(.*)-\d{5}-of-(\d{5})\.gguf$/.exec(name) ?? [];
  return Array.from(
    { length: Number(parts) },
    (_, index) => `${stem}-${String(index + 1).padStart(5, '0')}-of-${parts}.gguf`,
  );
}
