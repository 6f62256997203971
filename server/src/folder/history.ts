import type { Flags } from '../formats/mention';

export interface EarlierToken {
  content: string;
  id: number;
  /** Absent where no entry held flags. */
  flags: Partial<Flags> | undefined;
}

/** A folder's tokens before the edits by hand. The damaged files alone cannot tell a typo from a claim. */
export interface Earlier {
  byContent: ReadonlyMap<string, EarlierToken>;
  byId: ReadonlyMap<number, EarlierToken>;
  /** The names or IDs that each role, list and ID setting held, by `settingKey`. */
  settings: ReadonlyMap<string, readonly (string | number)[]>;
}

/** Where the earlier tokens come from. */
export interface TokenHistory {
  /** Those that cost nothing: an editor has seen them, or the user has named them. */
  atHand?: Earlier;
  /** Looks for others, as in git. That is slow, so a sound folder never asks. */
  read(): Earlier | undefined;
}

export interface SettingName {
  file: string;
  key?: string;
}

export const settingKey = ({ file, key }: SettingName): string => `${file} ${key}`;
