import type { JsonObject, JsonTable, Member } from '../syntax/json/nodes';
import type { Edit, Span } from '../text/span';
import type { Facts } from './facts';
import type { Parser } from './problems';
import type { Reading } from './reading';

/** A kind of file that a folder may hold. */
interface Named {
  /** Its path in the folder, with `/` between the parts. */
  name: string;
  /** Further paths; `*` stands for any name. */
  alsoNamed?: string[];
  /** It makes a folder ours. Other files count only beside such a one. */
  marksFolder?: boolean;
  /** A vocabulary, its merges, or weights: large, and opened only if something needs it. */
  isBulk?: boolean;
}

export interface JsonFormat extends Named {
  content: 'json';
  read(reading: Reading, root: JsonObject): void;
  /** The code that raises if the file is no object. Python's, unless this says otherwise. */
  parsedBy?: readonly Parser[];
  /** Its keys are tokens, so a repeated one is a matter for the rules on tokens. */
  keysAreTokens?: boolean;
  /** Tells it from other JSON when it has another name. */
  hasShape?(members: Member[]): boolean;
}

/** JSON that is one bulk table. */
export interface TableFormat extends Named {
  content: 'table';
  read(reading: Reading, root: JsonTable): void;
}

export interface TextFormat extends Named {
  content: 'text';
  read(reading: Reading): void;
}

/** A file that is read in ranges, so its size does not matter. */
export interface ByteSource {
  size: number;
  /** Gives fewer bytes if the file has shrunk. It may throw a `ReadFailure`. */
  read(span: Span): Uint8Array;
}

export interface BinaryFormat extends Named {
  content: 'binary';
  read(reading: { file: string; bytes: ByteSource; facts: Facts }): void;
  /** The bytes after edits of its fields. A file that has this is small, and is held whole. */
  edit?: (bytes: Uint8Array, edits: Edit[]) => Uint8Array;
  /** The setting of a text file that leads a loader to it. A finding about it is shown there. */
  shownOn: { file: string; key: string };
}

export type FileFormat = JsonFormat | TableFormat | TextFormat | BinaryFormat;
