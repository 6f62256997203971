/** What the host is to do with the copies that an interrupted edit left. Paths are the host's own. */
export interface Recovery {
  /** Each copy takes the place of the folder's file of this name. */
  restores: { name: string; copy: string }[];
  discards: string[];
}

/** An edit that stopped before it had cleared up. */
export interface Interruption {
  /** The files that have the edit, and those that lack it. */
  written: string[];
  unwritten: string[];
  /** Those of both that were changed afterwards. */
  changedSince: string[];
  finish: Recovery;
  takeBack: Recovery;
  /** Removes the copies alone. */
  leave: Recovery;
}

export const isHalfWritten = (interruption: Interruption | undefined): boolean =>
  interruption !== undefined && interruption.written.length > 0 && interruption.unwritten.length > 0;
