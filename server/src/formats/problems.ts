import type { JsonObject, Member } from '../syntax/json/nodes';
import type { MergeMarks } from '../syntax/merge-marks';
import type { Span, Splice } from '../text/span';

/**
 * The code that a value trips. `rust` is the library reading all of tokenizer.json. `rust-outline` is what even a
 * class that rebuilds the tokenizer lets it read. `python-entries` is transformers reading `added_tokens` itself,
 * and `python-4` and `python-5` are all else that its two versions read.
 */
export type Parser = 'rust' | 'rust-outline' | 'python-entries' | 'python-4' | 'python-5';

export const PYTHON: readonly Parser[] = ['python-4', 'python-5'];

export interface Repair {
  title: string;
  safe: boolean;
  splices: () => Splice[];
}

/** A value that makes a loader raise. */
export interface ValueProblem extends Span {
  file: string;
  problem: string;
  remedy: string;
  raisesIn: readonly Parser[];
  /** Defects of one group in one file are one finding. */
  group?: string;
  /** It raises on first use, not on loading. */
  late?: boolean;
  /** What follows from it, where that is not plainly that the loaders raise. */
  effect?: string;
  /** It is a form that the other major version writes or accepts. */
  skew?: boolean;
  /** It shows in the table as two tokens with one ID, and is reported as that. */
  isSharedId?: boolean;
  repair?: Repair;
  /** The ID of an entry that has lost its text. */
  lostName?: number;
  /** It stands for a token's ID, which the file alone cannot tell. */
  garbledId?: { token: string; isKey: boolean };
}

/** A key that loaders pass over, though it was meant to do something. */
export interface KeyProblem {
  object: JsonObject;
  member: Member;
  /** The key that was meant; for a repeated key, itself. */
  meant: string;
  repeatedBy?: Member;
}

/** Why nothing can be read from a file. */
export type FileProblem =
  | { cause: 'lfs-pointer' | 'html' | 'too-deep' | 'not-utf8' | 'utf-16'; at: Span }
  | { cause: 'pasted'; at: Span; json: string | undefined }
  | ({ cause: 'merge-conflict' } & MergeMarks)
  | { cause: 'too-large'; at: Span; size: number }
  | { cause: 'unopened'; at: Span; reason: string; stack?: string };

/** The disk gave no bytes. Its message is the reason. */
export class ReadFailure extends Error {}
