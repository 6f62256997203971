import { soundTokensOf } from '../analysis/slips/sound-tokens';
import { Folder, type Surroundings } from '../folder/folder';
import type { Earlier } from '../folder/history';
import { FILE } from '../formats/file-kinds';
import { ReadFailure } from '../formats/problems';
import { textFileOf } from '../host/disk';
import { filesAt } from '../host/git';
import type { FolderSite } from './sites';

/** The files that say which tokens there are, and which of them the settings name. */
const KINDS = [
  'tokenizer',
  'tokenizerConfig',
  'addedTokens',
  'specialTokensMap',
  'modelConfig',
  'generationConfig',
] as const;

/** A folder's tokens at a git revision; nothing if it had none, or they were not sound. It throws a `ReadFailure`. */
export function tokensAt(
  revision: string,
  { directory, loneName }: FolderSite,
  surroundings: Pick<Surroundings, 'configuration' | 'probes'>,
): Earlier | undefined {
  const files = filesAt(revision, directory, loneName === undefined ? KINDS.map((kind) => FILE[kind]) : [loneName]);
  if (files.size === 0) return undefined;
  const texts = new Map([...files].map(([name, content]) => [name, textFileOf(name, content)]));
  return soundTokensOf(new Folder([...texts.keys()].sort(), (name) => texts.get(name), surroundings));
}

/** With no git, no repository or no commit, there are no earlier tokens, and all else works. */
export function tokensAtHead(
  site: FolderSite,
  surroundings: Pick<Surroundings, 'configuration' | 'probes'>,
): Earlier | undefined {
  try {
    return tokensAt('HEAD', site, surroundings);
  } catch (error) {
    if (error instanceof ReadFailure) return undefined;
    throw error;
  }
}
