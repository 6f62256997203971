import { strayMarkers } from '../../analysis/chat/stray-markers';
import { familiesOf, familyOf, nearestFamily } from '../../analysis/placeholders/families';
import { idsFrom, WIDEST_GAP } from '../../analysis/placeholders/layout';
import { namesBetween } from '../../analysis/placeholders/new-members';
import { looksLikePlaceholder, splitNumber } from '../../analysis/placeholders/placeholder-names';
import { earlierOf } from '../../analysis/tokens/earlier';
import { isDefinedToken } from '../../analysis/tokens/ids';
import { usesIn } from '../../analysis/tokens/mentions';
import type { Gap, IdRange } from '../../analysis/tokens/shifts';
import { rowCount } from '../../analysis/weights/embedding';
import { Folder } from '../../folder/folder';
import type { EarlierToken } from '../../folder/history';
import { slotsOf } from '../../folder/slots';
import { type NonEmpty } from '../../text/collections';
import { count, list, quote } from '../../text/wording';
import type { Fix } from '../rule';
import { layoutFix, renumbering } from './placeholder-fixes';

type Gaps = NonEmpty<Gap>;

/** So many gaps come from one script, not from as many deletions. */
const MOST_APART = 5;

/** The gaps that make one finding each. */
export const gapGroups = (gaps: Gap[]): Gaps[] =>
  gaps.length > MOST_APART ? [gaps as Gaps] : gaps.map((gap) => [gap]);

export const sizeOfGaps = (gaps: IdRange[]): number => gaps.reduce((sum, { first, last }) => sum + last - first + 1, 0);

/** The tokens that stood in these gaps earlier, and are gone. */
const deletedIn = (folder: Folder, gaps: Gap[]): EarlierToken[] =>
  [...(earlierOf(folder)?.byId.values() ?? [])].filter(
    ({ content, id }) => gaps.some(({ first, last }) => first <= id && id <= last) && !isDefinedToken(folder, content),
  );

const namedAmong = (folder: Folder, tokens: EarlierToken[]): string[] =>
  tokens.map(({ content }) => content).filter((content) => !looksLikePlaceholder(content, folder.configuration));

export function filling(folder: Folder, gaps: IdRange[]): Fix[] {
  const size = sizeOfGaps(gaps);
  const title = `Fill the ${gaps.length > 1 ? 'gaps' : 'gap'} with ${count(size, 'placeholder')}`;
  return size > 0 && size <= WIDEST_GAP ? [layoutFix(folder, title)] : [];
}

/** The ways to end gaps that move no named token. */
export function gapFixes(folder: Folder, gaps: Gaps): Fix[] {
  const [{ first, below, above }] = gaps;
  const deleted = deletedIn(folder, gaps);
  const named = namedAmong(folder, deleted);
  const restoring = named.length
    ? [layoutFix(folder, `Put back ${list(named.map(quote), 3)}`, { restores: true })]
    : [];
  // A token that a template or a setting still names was not meant to go.
  const isMissed = [...usesIn(folder), ...strayMarkers(folder)].some(
    ({ kind, content, id }) => kind !== 'list' && deleted.some((token) => token.content === content || token.id === id),
  );
  const fills = isMissed ? [...restoring, ...filling(folder, gaps)] : [...filling(folder, gaps), ...restoring];

  const family = nearestFamily(familiesOf(folder), first);
  const following = slotsOf(folder).filter(({ id }) => id > first);
  if (!family || !family.members.some(({ position }) => position > first)) return fills;
  const last = following.at(-1);
  const canClose = last && familyOf(folder, last.content) === family && last.id + 1 !== rowCount(folder);
  const closing = renumbering(folder, canClose ? 'Renumber placeholders to close the gap' : undefined);
  // Only between two members with consecutive numbers can the IDs be what was touched. Elsewhere entries were deleted.
  const [lower, upper] = [below, above].map((slot) => splitNumber(slot?.content ?? '', folder.configuration));
  const idsLeapt = upper && (!below || Math.abs(Number(upper.digits) - Number(lower?.digits)) === 1);
  const closesFirst = canClose && idsLeapt && deleted.length === 0 && following.length < sizeOfGaps(gaps);
  return closesFirst ? [closing, ...fills] : [...fills, closing];
}

/** A sentence on the named token that a gap had, or may have had. */
export function lostTokenHint(folder: Folder, gap: Gap): string {
  const { first, last, below, above } = gap;
  const named = namedAmong(folder, deletedIn(folder, [gap]));
  if (named.length) return ` ${list(named.map(quote), 3)} stood there.`;
  if (earlierOf(folder) || sizeOfGaps([gap]) > WIDEST_GAP) return '';
  const family = nearestFamily(familiesOf(folder), first);
  if (family && namesBetween(family, idsFrom(first, last))) return '';
  const place = below
    ? `between ${quote(below.content)} and ${quote(above.content)}`
    : `before ${quote(above.content)}`;
  return ` If a named token stood ${place}, put it back.`;
}
