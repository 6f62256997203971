import type { Folder } from '../../folder/folder';
import type { ValueProblem } from '../../formats/problems';
import { valueProblem } from '../../formats/reading';
import { get, inside, isSet, type JsonString } from '../../syntax/json/nodes';
import { entryOf } from '../../text/collections';
import { nearMatch } from '../../text/near-match';
import { quote } from '../../text/wording';
import data from './classes.json';

/** What `npm run generate:classes` saw a class do. */
export interface ClassFacts {
  /** `keeps` takes tokenizer.json as it is; `rebuilds` takes only its vocabulary and merges. */
  kind: 'keeps' | 'rebuilds' | 'unmodelled';
  roles?: Record<string, string>;
  /** Without tokenizer.json: the file whose IDs load as they stand. */
  reads?: string;
  /** How many `<extra_id_N>` it puts after the pieces of a SentencePiece model. */
  sentinels?: number;
  /** It appends tokens of its own, so we cannot tell where an undefined one lands. */
  addsOwn?: boolean;
  /** Those tokens, but for T5's sentinels. */
  ownTokens?: string[];
  /** The tokens whose IDs its code asks for by name. */
  namesInCode?: string[];
  /** The settings of the config that change how it encodes, with their defaults. */
  textSettings?: Record<string, boolean | null>;
  padsAsSaved?: boolean;
  resetsFlags?: boolean;
  /** It gives a mask that is named by a plain string flags of its own. */
  wrapsMask?: boolean;
  /** It replaces the post-processor: with its `own`, or from add_bos_token, which for `bos` is on by default. */
  wraps?: 'own' | 'bos' | 'settings';
  model?: string;
  splitting?: string[];
  byteFallback?: boolean;
  /** With `add_prefix_space` set, it passes over tokenizer.json for the SentencePiece model. */
  convertsOnPrefixSpace?: boolean;
  /** Converting a SentencePiece model, it names the first pieces after these roles. */
  firstPieces?: string[];
  /** It takes `add_prefix_space: null` for true. */
  prefixesSpace?: boolean;
  /** Unless `legacy` is set, it puts `▁` only before the first part of a text. */
  prefixesFirstOnly?: boolean;
  /** Its patterns are spelt otherwise than those that it saves, and split alike. */
  splitsAsSaved?: boolean;
  /** It skips the first and the last line of merges.txt, whatever they hold. */
  skipsOuterMerges?: boolean;
  /** It reads no more lines of merges.txt than this. */
  mostMerges?: number;
  /** Converting a SentencePiece model, it lowers the score of pieces such as `1,`. */
  demotesNumberCommas?: boolean;
}

export type Version = 'v4' | 'v5';

interface VersionData {
  version: string;
  /** The names that stand for no model's own class. */
  genericClasses: string[];
  methods: string[];
  typesThatOverrule: string[];
  typesThatCheckIds: string[];
  typesThatTakeIdLists: string[];
  byModelType: Record<string, string>;
  classes: Record<string, ClassFacts>;
}

export const VERSIONS = data as {
  v4: VersionData & { classes: { PreTrainedTokenizer: ClassFacts } };
  v5: VersionData & { classes: { TokenizersBackend: ClassFacts } };
};
export const GENERIC_CLASS = 'PreTrainedTokenizerFast';

export interface ClassChoice extends ClassFacts {
  /** Without `Fast`; absent where it depends on something that a folder cannot show. */
  name?: string;
  generic?: boolean;
  /** config.json's `model_type` chose it over the class that is named. */
  forced?: boolean;
  valueProblem?: ValueProblem;
}

const lookUp = <T>(table: Record<string, T>, key = ''): T | undefined => entryOf(table, key);
const baseName = (name: string): string => name.replace(/Fast$/, '');
const isGeneric = (name: string): boolean => VERSIONS.v5.genericClasses.includes(name);

/** The `tokenizer_class` that counts, and the file that has it. */
export function namedClass(folder: Folder): { file: string; node: JsonString } | undefined {
  for (const kind of ['tokenizerConfig', 'modelConfig'] as const) {
    const file = folder.nameOf(kind);
    const node = folder.setting(kind, 'tokenizer_class');
    if (file && node?.type === 'string' && node.value) return { file, node };
  }
  return undefined;
}

export function chooseClass(folder: Folder, version: Version): ClassChoice {
  const autoMap = folder.setting('tokenizerConfig', 'auto_map');
  const remoteCode = autoMap?.type === 'array' || isSet(get(autoMap, 'AutoTokenizer'));
  const otherFiles = folder.setting('tokenizerConfig', 'fast_tokenizer_files');
  if (remoteCode || otherFiles) return { kind: 'unmodelled' };
  return version === 'v5' ? chooseInV5(folder) : chooseInV4(folder);
}

function chooseInV5(folder: Folder): ClassChoice {
  const { classes, byModelType, typesThatOverrule } = VERSIONS.v5;
  const written = namedClass(folder)?.node.value;
  const named = written && baseName(written);
  const type = folder.modelType;
  const registered = lookUp(byModelType, type);
  const forced = Boolean(
    named && registered && named !== registered && (isGeneric(registered) || typesThatOverrule.includes(type)),
  );
  const name = forced ? registered : (named ?? registered);
  const facts = name && !isGeneric(name) ? lookUp(classes, name) : undefined;
  return facts
    ? { ...facts, name, forced }
    : { ...classes.TokenizersBackend, name: 'TokenizersBackend', generic: true, forced };
}

function chooseInV4(folder: Folder): ClassChoice {
  const { classes, byModelType } = VERSIONS.v4;
  const named = namedClass(folder);
  const inConfig = named?.file === folder.nameOf('tokenizerConfig');
  if (!inConfig && isSet(get(folder.setting('modelConfig', 'auto_map'), 'AutoTokenizer')))
    return { kind: 'unmodelled' };
  const name = named ? baseName(named.node.value) : lookUp(byModelType, folder.modelType);
  const facts = lookUp(classes, name);
  if (name && facts) return { ...facts, name, generic: isGeneric(name) };
  // With nothing named it guesses from the folder's path. Whichever class that gives starts from tokenizer.json.
  const guessed: ClassChoice = { kind: 'keeps', addsOwn: true, wraps: 'own' };
  return named ? { ...classes.PreTrainedTokenizer, valueProblem: missingClass(named.file, named.node) } : guessed;
}

function missingClass(file: string, node: JsonString): ValueProblem {
  const skew = lookUp(VERSIONS.v5.classes, baseName(node.value)) !== undefined;
  const meant =
    node.value === 'TokenizersBackend'
      ? GENERIC_CLASS
      : skew
        ? undefined
        : nearMatch(baseName(node.value), Object.keys(VERSIONS.v4.classes));
  return valueProblem(file, node, {
    problem: `The class ${quote(node.value)} ${skew ? 'is new in transformers 5' : 'does not exist'}`,
    remedy: meant ? `Write "${meant}", which both versions read.` : 'Name a class that both versions have.',
    raisesIn: ['python-4'],
    skew,
    repair: meant
      ? { title: `Write "${meant}"`, safe: false, splices: () => [{ ...inside(node), text: meant }] }
      : undefined,
  });
}

/** Whether the class adds a token of this name by itself. */
export const isOwnToken = ({ ownTokens, sentinels }: ClassFacts, content: string): boolean =>
  ownTokens?.includes(content) === true || (sentinels !== undefined && /^<extra_id_\d+>$/.test(content));

export const classNames = (): string[] => [
  GENERIC_CLASS,
  ...Object.entries(VERSIONS.v5.classes).flatMap(([name, { roles }]) =>
    roles && name !== 'PreTrainedTokenizer' ? name : [],
  ),
];

/** Whether `model_type` makes version 5 take a class of its own even where the generic one is named. */
export function overrulesGenericClass(folder: Folder): boolean {
  const type = folder.modelType;
  return (
    VERSIONS.v5.typesThatOverrule.includes(type) &&
    !isGeneric(lookUp(VERSIONS.v5.byModelType, type) ?? 'TokenizersBackend')
  );
}

export const PARSER_OF = { v4: 'python-4', v5: 'python-5' } as const;
