// What the files say for a token having one ID.
import { Folder } from '../../folder/folder';
import type { Slot } from '../../folder/slots';
import { groupBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { splitNumber } from '../placeholders/placeholder-names';
import { usesIn } from '../tokens/mentions';
import { Ledger, shareTable } from './ledger';

/** How many numbers away a family's nearest member is looked for. */
const FAMILY_REACH = 8;

/** A member of a slot's family that has an ID to itself, next to another token's. */
export interface Relative {
  id: number;
  /** Its number minus the slot's. */
  offset: number;
}

/** The two nearest on each side, by number. */
export function relativesOf(ledger: Ledger, { content }: Slot): Relative[] {
  const name = splitNumber(content, ledger.folder.configuration);
  if (!name) return [];
  const isSettled = ({ id }: Slot) => ledger.withId(id).length === 1 && (ledger.has(id - 1) || ledger.has(id + 1));
  const memberAt = (offset: number): Relative[] => {
    const number = String(Number(name.digits) + offset);
    const spellings = new Set([number, number.padStart(name.digits.length, '0')]);
    const [member, ...more] = [...spellings].flatMap((digits) => ledger.named(name.prefix + digits + name.suffix));
    return member && more.length === 0 && isSettled(member) ? [{ id: member.id, offset }] : [];
  };
  const side = (sign: number) => Array.from({ length: FAMILY_REACH }, (_, step) => sign * (step + 1)).flatMap(memberAt);
  return [...side(-1).slice(0, 2), ...side(1).slice(0, 2)];
}

/** The members of a slot's family that share its ID. If it leaves, they stay. */
export function sharersOf(ledger: Ledger, slot: Slot): Relative[] {
  const nameOf = ({ content }: Slot) => splitNumber(content, ledger.folder.configuration);
  const own = nameOf(slot);
  return ledger.withId(slot.id).flatMap((other) => {
    const name = nameOf(other);
    const offset = Number(name?.digits) - Number(own?.digits);
    return name?.pattern === own?.pattern && offset && shareTable(slot, other) ? [{ id: slot.id, offset }] : [];
  });
}

/** Whether a placeholder at this ID is in order with its relatives. With only one, either direction will do. */
export function keepsOrder(id: number, relatives: Relative[]): boolean {
  const [first, ...others] = relatives;
  const last = others.at(-1);
  const directions = first && last ? [Math.sign((last.id - first.id) * (last.offset - first.offset))] : [1, -1];
  return directions.some((direction) =>
    relatives.every((relative) => (direction * (relative.id - id)) / relative.offset >= 1),
  );
}

/** Each number counts witnesses. */
export interface Support {
  /** Entries and settings that give the token this ID. */
  copies: number;
  /** Relatives that are as many IDs away as numbers, up to two. */
  family: number;
  /** Of the lines above and below, those with the ID before and after this one. */
  lines: number;
  /** Of the two IDs beside it, those that are taken. */
  neighbours: number;
  /** No ID is taken for some way around it. */
  isRemote: boolean;
  /** No other name has it. */
  isFree: boolean;
}

export const weightOf = ({ copies, family, lines, neighbours, isRemote, isFree }: Support): number =>
  copies + family + lines + neighbours + (isFree ? 2 : 0) - (isRemote ? 1 : 0);

const usesById = memoize((folder: Folder) => groupBy(usesIn(folder), ({ id }) => id));

export function supportFor(ledger: Ledger, slot: Slot, id: number, relatives: Relative[]): Support {
  const holders = ledger.withId(id);
  const isOwn = ({ content = slot.content }: { content?: string }) => content === slot.content;
  const isFree = holders.length > 0 ? holders.every(isOwn) : !ledger.has(id);
  const entries = holders.find(isOwn)?.declarations ?? [];
  const settings = isFree ? (usesById(ledger.folder).get(id) ?? []).filter(isOwn) : [];
  const inStep = relatives.filter((relative) => Math.abs(relative.id - id) === Math.abs(relative.offset));
  // A family may count the named tokens in its midst or skip them, so a member beyond one proves nothing alone.
  const isBesideOne =
    inStep.some(({ offset }) => Math.abs(offset) === 1) || new Set(inStep.map(({ offset }) => offset > 0)).size > 1;
  const [above, below] = ledger.idsAround(slot);
  const isTakenByOther = (other: number) => (other === slot.id ? ledger.withId(other).length > 1 : ledger.has(other));
  return {
    copies: entries.length + settings.length,
    family: isBesideOne ? Math.min(2, inStep.length) : 0,
    lines: Number(above === id - 1) + Number(below === id + 1),
    neighbours: [id - 1, id + 1].filter(isTakenByOther).length,
    isRemote: ![-3, -2, -1, 1, 2, 3].some((step) => isTakenByOther(id + step)),
    isFree,
  };
}
