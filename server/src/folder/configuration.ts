/** The name of a target, as it stands in `targets` and after `--target`. Only a target's own folder spells it out. */
export type TargetName = string & { readonly isTarget: true };

export type Severity = 'error' | 'warning' | 'info';

/** Every field that is given must match. */
export interface IgnoreEntry {
  rule?: string;
  token?: string;
  file?: string;
}

/** Training rows, and the model and settings to check them by. Paths start at the configuration file. */
export interface DatasetEntry {
  files: string[];
  model: string;
  maxLength?: number;
  assistantOnly?: boolean;
  /** The file's name for each of our columns. */
  columns?: Record<string, string>;
}

export interface Configuration {
  targets: readonly TargetName[];
  rules: ReadonlyMap<string, Severity | 'off'>;
  ignore: readonly IgnoreEntry[];
  /** Names with `{n}` where the number stands. */
  placeholders: readonly string[];
  datasets: readonly DatasetEntry[];
  /** The folder's path from the configuration file, ending in `/` unless empty. */
  folderPath: string;
}

export const DEFAULT_CONFIGURATION: Configuration = {
  targets: ['v5', 'tokenizers'] as TargetName[],
  rules: new Map(),
  ignore: [],
  placeholders: [],
  datasets: [],
  folderPath: '',
};

/** `file` is a name in the folder. */
export const isIgnoredBy = (
  { folderPath }: Configuration,
  entry: IgnoreEntry,
  { rule, token, file }: { rule: string; token?: string; file: string },
): boolean =>
  (entry.rule ?? rule) === rule &&
  (entry.token ?? token) === token &&
  [undefined, file, folderPath + file].includes(entry.file);

/** A group key: a token that an `ignore` entry names gets a finding of its own, so that the entry hides no other. */
export const apartIfIgnored = ({ ignore }: Configuration, content: string): string =>
  ignore.some(({ token }) => token === content) ? content : '';

/** The user has named this target, and does not merely have it by default. */
export const isAskedFor = ({ targets }: Configuration, target: TargetName | undefined): boolean =>
  targets !== DEFAULT_CONFIGURATION.targets && targets.some((name) => name === target);
