import { familyOf } from '../../analysis/placeholders/families';
import { splitNumber } from '../../analysis/placeholders/placeholder-names';
import type { Gap } from '../../analysis/tokens/shifts';
import { fillGaps } from '../../edits/fill-gap';
import type { SizedAction } from '../../edits/plan';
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
  const [filling, renumbering] = [fillGaps(folder, gaps), family ? renumberIds(folder, family) : []];
  // Where the numbers skip too, entries were deleted, and other IDs would leave the family out of order.
  const [lower, upper] = [below, above].map((slot) => slot && splitNumber(slot.content, folder.configuration));
  const numbersSkip = lower && upper && Math.abs(Number(upper.digits) - Number(lower.digits)) > 1;
  return [...filling, ...renumbering].sort((a, b) => (numbersSkip ? 0 : a.size - b.size));
}

/** The remedy of a message is always a fix that is on offer. */
export const remedyOf = ([first]: { title: string }[], otherwise: string): string =>
  `${first?.title.replace(/ \([^()]*\)$/, '') ?? otherwise}.`;
