import fs from 'node:fs';
import { soundTokensOf } from '../analysis/slips/sound-tokens';
import { Refusal } from '../edits/plan';
import type { Earlier } from '../folder/history';
import { ReadFailure } from '../formats/problems';
import { once } from '../text/keeping';
import { readFolderNow } from '../workspace/model-folder';
import { withRevisions } from '../workspace/model-names';
import { tokensAt } from '../workspace/revisions';
import { type FolderSite, keyOfSite, siteOf } from '../workspace/sites';
import { Workspace } from '../workspace/workspace';

/** Takes the earlier tokens from a folder, a file, git's `REV:PATH`, or each site's own files at a revision. */
export function useEarlier(workspace: Workspace, sites: FolderSite[], since: string | undefined): void {
  if (since === undefined) return;
  const named = withRevisions(since);
  const inFolder = fs.existsSync(named) && once(() => soundTokensOf(readFolderNow(new Workspace(), siteOf(named))));
  for (const site of sites) {
    const earlier = inFolder ? inFolder() : atRevision(workspace, site, since);
    if (earlier) workspace.earlier.set(keyOfSite(site), earlier);
  }
  if (workspace.earlier.size === 0 && sites.length > 0)
    throw new Refusal(
      `--since ${since} names no folder or git revision with sound tokens to compare with. Name the last version that "check" passed.`,
    );
}

function atRevision(workspace: Workspace, site: FolderSite, revision: string): Earlier | undefined {
  const { configuration } = readFolderNow(workspace, site);
  try {
    return tokensAt(revision, site, { configuration, probes: workspace.probes.forSnapshot() });
  } catch (error) {
    if (!(error instanceof ReadFailure)) throw error;
    throw new Refusal(
      `Cannot read --since ${revision}: ${error.message}. Give a git revision, or an earlier copy of the folder.`,
    );
  }
}
