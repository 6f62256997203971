import type { Family } from '../analysis/placeholders/families';
import { memoize } from '../text/collections';

export const nameIn = ({ prefix, suffix }: Family, digits: string): string => prefix + digits + suffix;

const highestIn = memoize(({ members }: Family) =>
  members.reduce((most, member) => (Number(member.digits) > Number(most.digits) ? member : most)),
);

/** The name that comes `steps` after the family's highest. */
export function nameAfter(family: Family, steps: number): string {
  const { digits } = highestIn(family);
  return nameIn(family, String(Number(digits) + steps).padStart(digits.length, '0'));
}

/** The name of a placeholder that has no family to join. */
export const plainPlaceholder = (id: number): string => `<|reserved_${id}|>`;
