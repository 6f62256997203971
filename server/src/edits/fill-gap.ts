import { familiesOf, type Family } from '../analysis/placeholders/families';
import { fewestChanges, type Numbered } from '../analysis/placeholders/numbering';
import type { Gap } from '../analysis/tokens/shifts';
import type { Folder } from '../folder/folder';
import { withDefaults, type Flags } from '../formats/mention';
import { count } from '../text/wording';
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
  const names = new Map(all.map((member, index) => [member, nameIn(family, numbers[index]!)]));
  return {
    names: added.map((member) => names.get(member)!),
    changes: memberChanges(family.members, (member) => ({ newContent: names.get(member) })),
  };
}

export function fillGaps(folder: Folder, gaps: Pick<Gap, 'first' | 'last'>[]): SizedAction[] {
  if (gaps.length === 0 || gaps.reduce((sum, { first, last }) => sum + last - first + 1, 0) > WIDEST_GAP) return [];
  const ids = gaps.flatMap(({ first, last }) => Array.from({ length: last - first + 1 }, (_, index) => first + index));
  const family = nearestFamily(folder, ids[0]!);
  const { names, changes } = (family && joinFamily(family, ids)) ?? { names: ids.map(plainPlaceholder), changes: [] };
  const renaming = changes.length ? ` (${count(changes.length, 'name changes', 'names change')})` : '';
  const plan = () => {
    const flags = flagsOfFamily(family);
    const tokens = ids.map((id, index) => ({ content: names[index]!, id, flags }));
    const { edits, intent } = planOf(folder, changes);
    return {
      edits: [...edits, ...declareTokens(folder, tokens), ...fillVocabulary(folder, tokens)],
      intent: { ...intent, frees: [...(intent?.frees ?? []), ...names], realigns: true },
    };
  };
  return [
    {
      title: `Fill the ${gaps.length > 1 ? 'gaps' : 'gap'} with ${count(ids.length, 'placeholder')}${renaming}`,
      size: ids.length,
      plan,
    },
  ];
}
