import { familyOf } from '../../analysis/placeholders/families';
import { isAsEarlier } from '../../analysis/tokens/earlier';
import { nameMentions, placeOf } from '../../analysis/tokens/mentions';
import { respell } from '../../edits/spelling';
import type { Folder } from '../../folder/folder';
import type { NameMention } from '../../formats/mention';
import { isOneKeystroke } from '../../text/near-match';
import { quote } from '../../text/wording';
import type { Fix, Related } from '../rule';

/** One file uses a name, and one entry that nothing else uses is spelt nearly so: either may hold the typo. */
export function otherWayRound(
  folder: Folder,
  name: string,
  near: string | undefined,
): { sentence: string; related: Related[]; fixes: Fix[] } | undefined {
  // A template that prints the longer name holds the shorter one too.
  const isOwnMention = ({ kind, content }: NameMention) => kind !== 'template' || !name.includes(content);
  const [entry, ...more] = near === undefined ? [] : nameMentions(folder, near).filter(isOwnMention);
  if (!entry || more.length > 0 || !isOneKeystroke(name, entry.content) || familyOf(folder, entry.content))
    return undefined;
  if (entry.id !== undefined && isAsEarlier(folder, { content: entry.content, id: entry.id })) return undefined;
  const renames = new Map([[entry.content, name]]);
  const plan = () => ({
    edits: [respell(folder.textOf(entry.file), entry, name)],
    intent: { renames, frees: [name], realigns: true },
  });
  return {
    sentence: ' Nothing else uses that token, so the typo could as well be in its entry.',
    related: [{ at: placeOf(entry), message: 'Or this one is mistyped.', sameFault: true }],
    fixes: [{ title: `Write ${quote(name)} in ${entry.file}`, plan }],
  };
}
