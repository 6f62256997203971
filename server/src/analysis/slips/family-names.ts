import { firstReaching } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { isOneKeystroke, isTypoOf } from '../../text/near-match';
import { type Family } from '../placeholders/find-families';
import { isInOrder, type Numbered } from '../placeholders/numbering';

export type Lineup = Pick<Family, 'prefix' | 'suffix'> & { members: Numbered[] };

/** How many members on each side must agree on a name. */
const WINDOW = 2;
/** How far from a member a misspelt one is looked for. */
const REACH = 3;

/** The names that would be in order at a position, by the members around it. The likeliest is first. */
export function namesThatFit({ prefix, suffix, members }: Lineup, position: number): string[] {
  const from = firstReaching(members, (member) => member.position >= position);
  const to = firstReaching(members, (member) => member.position > position);
  const before = members.slice(Math.max(0, from - WINDOW), from);
  const after = members.slice(to, to + WINDOW);
  const nearest = [before.at(-1), after[0]].filter((member) => member !== undefined);
  const distanceTo = (member: Numbered) => Math.abs(member.position - position);
  if (before.length + after.length < WINDOW || nearest.every((member) => distanceTo(member) > REACH)) return [];
  const width = Math.max(...[...before, ...after].map(({ digits = '' }) => (/^0\d/.test(digits) ? digits.length : 1)));
  const numbers = nearest
    .sort((a, b) => distanceTo(a) - distanceTo(b))
    .flatMap((member) => [distanceTo(member), -distanceTo(member), 1, -1].map((step) => Number(member.digits) + step));
  return [...new Set(numbers)]
    .filter((number) => number >= 0)
    .map((number) => String(number).padStart(width, '0'))
    .filter((digits) => isInOrder([...before, { position, digits, pinned: false }, ...after]))
    .map((digits) => prefix + digits + suffix);
}

/** Where a name may be mistyped: at the members that are out of step, and at the strangers next to members. */
export const doubtfulPositions = memoize(({ members }: Lineup): number[] => {
  const positions = new Set<number>();
  const inOrder = isInOrder(members);
  members.forEach(({ position }, index) => {
    const previous = members[index - 1]?.position ?? -Infinity;
    const next = members[index + 1]?.position ?? Infinity;
    for (let step = 1; step <= REACH && position - step > previous; step++) positions.add(position - step);
    for (let step = 1; step <= REACH && position + step < next; step++) positions.add(position + step);
    const first = Math.max(0, Math.min(index - 1, members.length - 3));
    if (!inOrder && !isInOrder(members.slice(first, first + 3))) positions.add(position);
  });
  return [...positions];
});

export const isMemberName = ({ prefix, suffix }: Lineup, content: string): boolean =>
  content.startsWith(prefix) &&
  content.endsWith(suffix) &&
  /^\d+$/.test(content.slice(prefix.length, content.length - suffix.length));

/** The names that the family may have at a position, of which `content` is a wrong number or a typo. */
export function namesMeant(lineup: Lineup, position: number, content: string): string[] {
  const fitting = namesThatFit(lineup, position);
  if (fitting.includes(content)) return [];
  const near = fitting.filter((name) => isOneKeystroke(name, content));
  if (isMemberName(lineup, content)) return near.length ? near : fitting;
  const digitsOf = (name: string) => name.replace(/\D/g, '');
  const sameNumber = fitting.filter((name) => isTypoOf(name, content) && digitsOf(name) === digitsOf(content));
  // A closing tag is a token of its own.
  return (near.length ? near : sameNumber).filter((name) => name.includes('/') === content.includes('/'));
}
