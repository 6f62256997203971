import { firstReaching, zip } from '../../text/collections';
import { memoize } from '../../text/keeping';

/** A member of a family. Members come sorted by `position`: their ID, or their place in a list. */
export interface Numbered {
  position: number;
  /** As written. A member that is yet to be added has none. */
  digits: string | undefined;
  /** Something uses its name, so the name stays. */
  pinned: boolean;
}

const pad = (number: number, width: number): string => String(number).padStart(width, '0');

/** The widths that the numbers might be padded to; 1 is no padding. */
const widthsOf = (members: Numbered[]): number[] => [
  ...new Set([
    1,
    ...members.flatMap(({ digits }) => (digits && digits.length > 1 && digits[0] === '0' ? [digits.length] : [])),
  ]),
];

const reversed = (members: Numbered[]): Numbered[] =>
  members.toReversed().map((member) => ({ ...member, position: -member.position }));

/** Each number exceeds the one before by at least 1 and at most their distance, or the same backwards; padding is uniform. */
export const isInOrder = memoize((members: Numbered[]): boolean => {
  const steps = (sign: number) =>
    members.every(({ digits, position }, index) => {
      const previous = members[index - 1];
      const step = sign * (Number(digits) - Number(previous?.digits));
      return !previous || (step >= 1 && step <= position - previous.position);
    });
  const padded = (width: number) => members.every(({ digits }) => digits === pad(Number(digits), width));
  return (steps(1) || steps(-1)) && widthsOf(members).some(padded);
});

/** The numbers that put a family in order with the fewest changes, if its pinned members allow any. */
export function fewestChanges(members: Numbered[]): string[] | undefined {
  if (members.some(({ position }, index) => position === members[index - 1]?.position)) return undefined;
  const widths = widthsOf(members);
  const candidates = [
    ...widths.map((width) => ascending(members, width)),
    ...widths.map((width) => ascending(reversed(members), width)?.reverse()),
  ];
  const changes = (numbers: string[]) =>
    zip(members, numbers).filter(([{ digits }, number]) => digits !== number).length;
  return candidates.filter((numbers) => numbers !== undefined).sort((a, b) => changes(a) - changes(b))[0];
}

/** The same, but the lowest number stays where it can, so that deleted members do not move the family's start. */
export function fromFirstNumber(members: Numbered[]): string[] | undefined {
  const numbers = fewestChanges(members);
  if (!numbers) return undefined;
  const rises = Number(numbers[0]) <= Number(numbers.at(-1));
  const width = widthOf(numbers);
  const lowest = members.reduce((least, { digits }) => Math.min(least, Number(digits ?? Infinity)), Infinity);
  const inOrder = rises ? members : reversed(members);
  const first = inOrder.find(({ digits }) => digits !== undefined);
  const anchored = ascending(
    inOrder.map((one) => (one === first && !one.pinned ? { ...one, digits: pad(lowest, width), pinned: true } : one)),
    width,
  );
  return (rises ? anchored : anchored?.reverse()) ?? numbers;
}

const widthOf = (numbers: string[]): number =>
  Math.max(...widthsOf(numbers.map((digits) => ({ digits, position: 0, pinned: false }))));

/** First, first + 1 and so on, in the direction that the family already has. */
export function consecutive(members: Numbered[]): string[] | undefined {
  const ordered = fromFirstNumber(members);
  if (!ordered) return undefined;
  const width = widthOf(ordered);
  const first = Number(ordered[0]);
  const last = Number(ordered.at(-1));
  const numbers = members.map((_, index) =>
    pad(first <= last ? first + index : last + members.length - 1 - index, width),
  );
  return members.every(({ pinned, digits }, index) => !pinned || digits === numbers[index]) ? numbers : undefined;
}

/**
 * Two members can both keep their numbers when neither `lead` (number minus index) nor `lag` (position minus number)
 * falls from the first to the second. The most that can stay is then a longest non-decreasing subsequence.
 */
interface Keepable {
  index: number;
  lead: number;
  lag: number;
}

const allows = (a: Keepable | undefined, b: Keepable | undefined): boolean =>
  !a || !b || (a.lead <= b.lead && a.lag <= b.lag);

function ascending(members: Numbered[], width: number): string[] | undefined {
  const keepable = members.flatMap(({ digits, position, pinned }, index) => {
    const number = Number(digits);
    return digits === pad(number, width) && number >= index
      ? [{ index, pinned, lead: number - index, lag: position - number }]
      : [];
  });
  const pins = keepable.filter(({ pinned }) => pinned);
  const fitsPins = (member: Keepable) => {
    const next = firstReaching(pins, (pin) => pin.index >= member.index);
    return allows(pins[next - 1], member) && allows(member, pins[next]);
  };
  if (pins.length < members.filter(({ pinned }) => pinned).length || !pins.every(fitsPins)) return undefined;

  const kept = longestChain(keepable.filter(fitsPins));
  const numbers: number[] = [];
  let next = 0;
  members.forEach(({ position }, index) => {
    const anchor = kept[next];
    const previous = numbers.at(-1);
    const following = previous === undefined ? (anchor?.lead ?? 0) : previous + 1;
    numbers.push(
      anchor?.index === index
        ? anchor.lead + index
        : next > 0 && anchor
          ? Math.max(following, position - anchor.lag)
          : following,
    );
    if (anchor?.index === index) next++;
  });
  return numbers.map((number) => pad(number, width));
}

function longestChain(candidates: Keepable[]): Keepable[] {
  const tails: Keepable[] = [];
  const before = new Map<Keepable, Keepable | undefined>();
  let end: Keepable | undefined;
  for (const candidate of candidates.toSorted((a, b) => a.lead - b.lead || a.lag - b.lag || a.index - b.index)) {
    const length = firstReaching(tails, (tail) => tail.lag > candidate.lag);
    before.set(candidate, tails[length - 1]);
    // Of equally long chains the one that ends first wins, so that later members take the new names.
    if (!end || length === tails.length || (length === tails.length - 1 && candidate.index < end.index))
      end = candidate;
    tails[length] = candidate;
  }
  const chain: Keepable[] = [];
  for (let link = end; link; link = before.get(link)) chain.push(link);
  return chain.reverse();
}
