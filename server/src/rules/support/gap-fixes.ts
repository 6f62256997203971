import { familyOf } from '../../analysis/placeholders/families';
import { splitNumber } from '../../analysis/placeholders/placeholder-names';
import type { Gap } from '../../analysis/tokens/shifts';
import { fillGaps } from '../../edits/fill-gap';
import { type SizedAction, smallestFirst } from '../../edits/plan';
import { renumberIds } from '../../edits/renumber';
import type { Folder } from '../../folder/folder';

/** So many gaps come from one script, not from as many deletions. */
const MOST_APART = 5;

/** The gaps that make one finding each. */
export const gapGroups = (gaps: Gap[]): [Gap, ...Gap[]][] =>
  gaps.length > MOST_APART ? [gaps as [Gap, ...Gap[]]] : gaps.map((gap) => [gap]);

/** The ways to close gaps that move no named token, the smaller first. */
export function gapFixes(folder: Folder, gaps: [Gap, ...Gap[]]): SizedAction[] {
  const [{ below, above }] = gaps;
  const family = familyOf(folder, above.content) ?? familyOf(folder, below?.content ?? '');
  const filling = fillGaps(folder, gaps);
  const renumbering = family ? renumberIds(folder, family) : [];
  // Only between two members with consecutive numbers can the IDs be what was touched. Elsewhere entries were deleted.
  const [lower, upper] = [below, above].map((slot) => splitNumber(slot?.content ?? '', folder.configuration));
  const idsLeapt = upper && (!below || Math.abs(Number(upper.digits) - Number(lower?.digits)) === 1);
  return idsLeapt ? smallestFirst([...filling, ...renumbering]) : [...filling, ...renumbering];
}

/** The remedy of a message is always a fix that is on offer. */
export const remedyOf = ([first]: { title: string }[], otherwise: string): string =>
  `${first?.title.replace(/ \([^()]*\)$/, '') ?? otherwise}.`;
