import { strayMarkers } from '../analysis/chat/stray-markers';
import { looksLikePlaceholder } from '../analysis/placeholders/placeholder-names';
import { Folder } from '../folder/folder';
import { quote } from '../text/wording';
import { claimingPieces } from './pieces';
import type { Action, Plan } from './plan';
import { renameEverywhere } from './rename';
import { respell } from './spelling';

/** Ends half a rename: wherever one of the names stands, whether as a token or not, the other is written. */
export function unifyNames(folder: Folder, renames: ReadonlyMap<string, string>): Plan {
  const strays = strayMarkers(folder).flatMap((mention) => {
    const name = renames.get(mention.content);
    return name === undefined ? [] : [respell(folder.textOf(mention.file), mention, name)];
  });
  const edits = [...renameEverywhere(folder, renames), ...strays];
  const isClaim = [...renames].every(
    ([old, name]) =>
      looksLikePlaceholder(old, folder.configuration) && !looksLikePlaceholder(name, folder.configuration),
  );
  return {
    edits: isClaim ? claimingPieces(folder, edits) : edits,
    intent: { renames, frees: [...renames].flat(), realigns: true, rewraps: true },
  };
}

/** The two ways to one name, where `stray` is no token and `token` is. The first changes no table. */
export const waysToOneName = (folder: Folder, stray: string, token: string): [Action, Action] => [
  { title: `Use ${quote(token)}`, plan: () => unifyNames(folder, new Map([[stray, token]])) },
  {
    title: `Rename ${quote(token)} to ${quote(stray)} everywhere`,
    plan: () => unifyNames(folder, new Map([[token, stray]])),
  },
];
