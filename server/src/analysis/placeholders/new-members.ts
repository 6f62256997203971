// The names and flags of placeholders that are yet to be written.
import { type Flags, MARKER_FLAGS, withDefaults } from '../../formats/mention';
import { memoize } from '../../text/keeping';
import { type Family } from './find-families';
import { fewestChanges, type Numbered } from './numbering';
import type { NumberedName } from './placeholder-names';

export const nameIn = ({ prefix, suffix }: Pick<Family, 'prefix' | 'suffix'>, digits: string): string =>
  prefix + digits + suffix;

/** The name whose number is `steps` higher, with the same padding. */
export const nameAfter = (name: Omit<NumberedName, 'pattern'>, steps: number): string =>
  nameIn(name, String(Number(name.digits) + steps).padStart(name.digits.length, '0'));

export const highestName = memoize((family: Family): NumberedName => {
  const { digits } = family.members.reduce((most, one) => (Number(one.digits) > Number(most.digits) ? one : most));
  return { ...family, digits };
});

/** The name of a placeholder that has no family to join. */
export const plainPlaceholder = (id: number): string => `<|reserved_${id}|>`;

/** Names for new members at these ascending IDs, if the numbers leave room for them. */
export function namesBetween(family: Family, ids: number[]): string[] | undefined {
  const added = ids.map((position): Numbered => ({ position, digits: undefined, pinned: false }));
  const all = [...family.members, ...added].sort((a, b) => a.position - b.position);
  const numbers = fewestChanges(all);
  if (!numbers || all.some(({ digits }, index) => digits !== undefined && digits !== numbers[index])) return undefined;
  return numbers.filter((_, index) => all[index]?.digits === undefined).map((digits) => nameIn(family, digits));
}

export function flagsOfFamily(family: Family | undefined): Flags {
  const written = family?.members
    .find(({ pinned }) => !pinned)
    ?.places()
    .find(({ object }) => object)?.flags;
  return written ? withDefaults(written) : MARKER_FLAGS;
}
