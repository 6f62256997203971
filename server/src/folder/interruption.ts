/** What the host is to do with the copies that an interrupted edit left. Paths are the host's own. */
export interface Recovery {
  /** Each copy takes the place of the folder's file of this name. Without a copy, the file is removed. */
  restores: { name: string; copy: string | undefined }[];
  discards: string[];
}

/** An edit that stopped before it had cleared up. */
export interface Interruption {
  /** A command was killed; the editor's save of a large file was cut off; or version 0.1 left it in its journal. */
  cause: 'command' | 'save' | 'journal';
  /** The files that have the edit, and those that lack it. */
  written: string[];
  unwritten: string[];
  /** Those of both that were changed afterwards. */
  changedSince: string[];
  /** Absent where a file's new bytes are gone. */
  finish: Recovery | undefined;
  takeBack: Recovery;
  /** Removes the copies alone. */
  leave: Recovery;
}

export const isHalfWritten = (interruption: Interruption | undefined): boolean =>
  interruption?.cause === 'save' || Boolean(interruption?.written.length && interruption.unwritten.length);
