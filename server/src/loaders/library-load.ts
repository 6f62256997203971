import type { TokenTable } from '../formats/mention';
import type { Parser } from '../formats/problems';
import { Vocabulary } from '../formats/vocabulary';
import type { Load } from './load';
import type { CheckedMerges } from './reading-files';
import type { NoRecipe, Recipe } from './recipe';
import type { PythonClass } from './transformers/python-class';

export interface Wrapping {
  before: string[];
  after: string[];
}

/** A load that ends in the Rust library: that library's own, or transformers'. It reads the files as they stand. */
export interface LibraryLoad extends Load {
  /** Every file that it opens. */
  files: string[];
  vocabulary: Vocabulary | undefined;
  vocabularyFiles: string[];
  /** The merges that it reads, checked against its vocabulary. */
  merges: CheckedMerges | undefined;
  /** The tables that it takes added tokens from. */
  tables: TokenTable[];
  /** It numbers tokenizer.json's added tokens in the order of their array. */
  followsArray: boolean;
  /** The parsers that it runs, which decide which wrong values matter. */
  parsers: readonly Parser[];
  /** The tokens around every text; nothing where we do not know. */
  wrapping: Wrapping | undefined;
  /** All that it takes to encode as this target does. */
  recipe: () => Recipe | NoRecipe;
  /** What it does with a top-level key of a file, in a few words of Markdown. */
  fateOf(file: string, key: string): string;
  /** The Python class around the library, if there is one. */
  python?: PythonClass;
}
