import type { Folder } from '../folder/folder';
import type { TokenTable } from '../formats/mention';
import type { Reader, ValueProblem } from '../formats/problems';
import type { Template } from '../formats/template';
import type { Vocabulary } from '../formats/vocabulary';
import type { AddedVocabulary } from './added-vocabulary';
import type { CheckedMerges } from './reading-files';
import type { NoRecipe, Recipe } from './recipe';
import type { Specials } from './specials';

/** The name of a target, as it stands in `targets` and after `--target`. */
export type TargetName = string;

/** A program that loads tokenizers. */
export interface Target {
  name: TargetName;
  /** How messages name it, such as "transformers", with "5" for its version. */
  title: string;
  version?: string;
  /** Nothing where the folder has no file that it could load. */
  load(folder: Folder): Load | undefined;
}

/** The tokens that a target gives a folder, supposing that it does not raise. */
export interface LoadedTokens {
  added: AddedVocabulary;
  /** The IDs in `added` are certain. Otherwise it has none, and only names and flags. */
  known: boolean;
  specials: Specials;
  vocabulary: Vocabulary | undefined;
  vocabularyFiles: string[];
  /** The tables that it takes added tokens from. */
  tables: TokenTable[];
  /** It numbers tokenizer.json's added tokens in the order of their array. */
  followsArray: boolean;
  /** Every file that it opens. */
  files: string[];
}

export interface Wrapping {
  before: string[];
  after: string[];
}

/** How a pipeline that a target builds differs from tokenizer.json's. */
export interface Rebuild {
  losesText: boolean;
  /** As the end of a sentence. */
  effect: string;
}

/** What a target does to a text. */
export interface LoadedPipeline {
  /** The name of the code that builds it, where that is not the files alone. */
  builder: string | undefined;
  /** It takes the normalizer, the pre-tokenizer and the decoder from tokenizer.json. */
  keepsSteps: boolean;
  /** What decides the tokens around a text: the post-processor, add_bos_token and its twin, or the builder's code. */
  wrapsBy: 'file' | 'settings' | 'code';
  /** The tokens around every text; nothing where we do not know. */
  wrapping: Wrapping | undefined;
  rebuild: Rebuild | undefined;
  /** The tokens that the builder's code spells out. */
  namesInCode: string[];
  /** All that it takes to encode as this target does. */
  recipe(): Recipe | NoRecipe;
  /** The settings outside tokenizer.json that change how text is encoded, as they take effect. */
  settings: ReadonlyMap<string, string> | undefined;
}

/** `unknown` wherever we do not know the IDs either. */
export type Outcome = 'loads' | 'raises' | 'unknown';

/** What one target makes of a folder. */
export interface Load extends LoadedTokens {
  target: TargetName;
  /** False where the folder's own code does the loading. */
  isModelled: boolean;
  pipeline: LoadedPipeline;
  /** The chat templates that it takes. */
  templates: Template[];
  /** The file whose `eos_token_id` ends generation. */
  stopFile: string | undefined;
  /** The parts of it that read the files, and so decide which wrong values matter. */
  readers: readonly Reader[];
  /** The values that make it raise. */
  failures: ValueProblem[];
  /** The merges that it reads, checked against its vocabulary. */
  merges: CheckedMerges | undefined;
  verdict: Outcome;
  /** It appends tokens that no file names, so one that its tables lack may still be there. */
  addsOwnTokens: boolean;
  /** Whether it adds a token of this name by itself. */
  isOwnToken(content: string): boolean;
  /** Giving a role to another token may change the vocabulary itself. */
  rolesMayMoveIds: boolean;
  knowsFlagsOf(content: string): boolean;
  /** The same for the flags that decide where a text matches the token. */
  knowsMatchingOf(content: string): boolean;
  /** What it does with a top-level key of a file, in a few words of Markdown. */
  fateOf(file: string, key: string): string;
}
