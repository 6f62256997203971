import { familiesOf, type Family } from '../analysis/placeholders/families';
import { fewestChanges, type Numbered } from '../analysis/placeholders/numbering';
import type { Gap } from '../analysis/tokens/shifts';
import type { Folder } from '../folder/folder';
import { type Flags, withDefaults } from '../formats/mention';
import { firstOf, itemAt, valueAt } from '../text/collections';
import { count, quote } from '../text/wording';
import type { TokenChange } from './change-tokens';
import { declareTokens, fillVocabulary, MARKER_FLAGS } from './entries';
import { memberChanges, planOf } from './member-changes';
import { nameIn, plainPlaceholder } from './placeholder-name';
import type { SizedAction } from './plan';

/** A wider gap is a mistyped ID, not missing tokens. */
const WIDEST_GAP = 10_000;

export function nearestFamily(folder: Folder, id: number): Family | undefined {
  const distance = ({ members }: Family) =>
    members.reduce((least, member) => Math.min(least, Math.abs((member.id ?? Infinity) - id)), Infinity);
  return familiesOf(folder)
    .filter((family) => distance(family) < Infinity)
    .sort((a, b) => distance(a) - distance(b))[0];
}

export function flagsOfFamily(family: Family | undefined): Flags {
  const written = family?.members
    .find(({ pinned }) => !pinned)
    ?.places()
    .find(({ object }) => object)?.flags;
  return written ? withDefaults(written) : MARKER_FLAGS;
}

/** Names for new members at these IDs, and the renamings that make room for them. */
export function joinFamily(family: Family, ids: number[]): { names: string[]; changes: TokenChange[] } | undefined {
  const added = ids.map((position): Numbered => ({ position, digits: undefined, pinned: false }));
  const all = [...family.members, ...added].sort((a, b) => a.position - b.position);
  const numbers = fewestChanges(all);
  if (!numbers) return undefined;
  const names = new Map(all.map((member, index) => [member, nameIn(family, itemAt(numbers, index))]));
  return {
    names: added.map((member) => valueAt(names, member)),
    changes: memberChanges(family.members, (member) => ({ newContent: names.get(member) })),
  };
}

const idsFrom = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

export function fillGaps(folder: Folder, gaps: Pick<Gap, 'first' | 'last'>[]): SizedAction[] {
  if (gaps.length === 0 || gaps.reduce((sum, { first, last }) => sum + last - first + 1, 0) > WIDEST_GAP) return [];
  const ids = gaps.flatMap(({ first, last }) => idsFrom(first, last));
  const family = nearestFamily(folder, firstOf(ids));
  const joined = family && joinFamily(family, ids);

  const filling = (names: string[], changes: TokenChange[]): SizedAction => {
    const plan = () => {
      const flags = flagsOfFamily(family);
      const tokens = ids.map((id, index) => ({ content: itemAt(names, index), id, flags }));
      const { edits, intent } = planOf(folder, changes);
      return {
        edits: [...edits, ...declareTokens(folder, tokens), ...fillVocabulary(folder, tokens)],
        intent: { ...intent, frees: [...(intent?.frees ?? []), ...names], realigns: true },
      };
    };
    const renaming = changes.length ? `, and renumber (${count(changes.length, 'name changes', 'names change')})` : '';
    const title = `Fill the ${gaps.length > 1 ? 'gaps' : 'gap'} with ${count(ids.length, 'placeholder')}${renaming}`;
    return { title, size: ids.length + changes.length, plan };
  };
  // Where the family's numbers leave no room, names outside it spare the other members a new one.
  const apart = joined?.changes.length === 0 ? [] : [filling(ids.map(plainPlaceholder), [])];
  return [...apart, ...(joined ? [filling(joined.names, joined.changes)] : [])];
}

/** A sentence for a gap that no placeholder of the family around it can have left. */
export function lostTokenHint(folder: Folder, { first, last, below, above }: Gap): string {
  const family = nearestFamily(folder, first);
  const size = last - first + 1;
  if (size > WIDEST_GAP || (family && joinFamily(family, idsFrom(first, last))?.changes.length === 0)) return '';
  const place = below
    ? `between ${quote(below.content)} and ${quote(above.content)}`
    : `before ${quote(above.content)}`;
  return ` If a named token stood ${place}, put it back.`;
}
