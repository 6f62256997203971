// The names of a family's members, once a layout has given them their IDs.
import { Folder } from '../../folder/folder';
import type { EarlierToken } from '../../folder/history';
import { type TableToken, withDefaults } from '../../formats/mention';
import { uniqueBy } from '../../text/collections';
import { earlierOf } from '../tokens/earlier';
import { isDefinedToken } from '../tokens/ids';
import { baseEnd } from '../tokens/shifts';
import { clashesOf } from './clashes';
import { type Family, type FamilyMember } from './find-families';
import { keyOfToken } from './fixed-points';
import { flagsOfFamily, highestName, nameAfter, nameIn, plainPlaceholder } from './new-members';
import { consecutive, fromFirstNumber, isInOrder, type Numbered } from './numbering';
import { splitNumber } from './placeholder-names';

/**
 * `kept` renames no member unless two have one name. `in-order` renames as few as it must, and `consecutive` leaves no
 * number out. `moved` keeps every name, and gives the lowest number the lowest ID.
 */
export type Naming = 'kept' | 'in-order' | 'consecutive' | 'moved';

/** The numbers for members as they stand; nothing if one that is in use would have to change its name. */
export function numbersFor(members: Numbered[], naming: Naming): string[] | undefined {
  if (naming === 'consecutive') return consecutive(members);
  return isInOrder(members) ? members.flatMap(({ digits }) => digits ?? []) : fromFirstNumber(members);
}

/** The free members, at these ascending IDs. */
export function namedMembers(folder: Folder, family: Family, ids: number[], naming: Naming): TableToken[] | undefined {
  const free = family.members.filter(({ pinned }) => !pinned);
  const holders = holdersAmong(folder, free);
  const names =
    naming === 'moved' ? movedNames(folder, free, ids, holders) : fittingNames(folder, family, ids, holders, naming);
  const usual = flagsOfFamily(family);
  const flagsAt = (id: number) => {
    const written = holders.has(id) ? holders.get(id)?.places()[0]?.flags : earlierMember(folder, family, id)?.flags;
    return written ? withDefaults(written) : usual;
  };
  return names && [...names].map(([id, content]) => ({ content, id, flags: flagsAt(id) }));
}

/** By ID. Of two members on one, the later gives way. */
function holdersAmong(folder: Folder, members: FamilyMember[]): Map<number, FamilyMember> {
  const later = new Set(clashesOf(folder).map(({ newcomer }) => keyOfToken(newcomer)));
  const holds = ({ content, position }: FamilyMember) => !later.has(keyOfToken({ content, id: position }));
  return new Map(members.filter(holds).map((member) => [member.position, member]));
}

function earlierMember(folder: Folder, family: Family, id: number): (EarlierToken & { digits: string }) | undefined {
  const token = earlierOf(folder)?.byId.get(id);
  const name = token && splitNumber(token.content, folder.configuration);
  return name?.pattern === family.pattern && token && !isDefinedToken(folder, token.content)
    ? { ...token, digits: name.digits }
    : undefined;
}

function fittingNames(
  folder: Folder,
  family: Family,
  ids: number[],
  holders: Map<number, FamilyMember>,
  naming: Naming,
): Map<number, string> | undefined {
  const free = ids.map((position): Numbered => {
    const digits = (holders.get(position) ?? earlierMember(folder, family, position))?.digits;
    return { position, digits, pinned: false };
  });
  const members = [...free, ...family.members.filter(({ pinned }) => pinned)].sort((a, b) => a.position - b.position);
  const numbers = numbersFor(members, naming);
  const written = members.flatMap(({ digits }) => digits ?? []);
  const renamesNone = numbers && members.every(({ digits }, index) => (digits ?? numbers[index]) === numbers[index]);
  if (naming === 'kept' && !renamesNone && new Set(written).size === written.length) return namesApart(family, free);
  const names = members.flatMap(({ position, pinned }, index): [number, string][] => {
    const digits = numbers?.[index];
    return pinned || digits === undefined ? [] : [[position, nameIn(family, digits)]];
  });
  return numbers && new Map(names);
}

/** Where the numbers leave no room, names outside the family spare its members new ones. */
function namesApart(family: Family, members: Numbered[]): Map<number, string> {
  const end = members.findLast(({ digits }) => digits !== undefined)?.position ?? Infinity;
  let steps = 0;
  const newName = (id: number) => (id > end ? nameAfter(highestName(family), ++steps) : plainPlaceholder(id));
  return new Map(
    members.map(({ position, digits }) => [
      position,
      digits === undefined ? newName(position) : nameIn(family, digits),
    ]),
  );
}

/** An entry of the vocabulary cannot move. Nothing if there are more IDs than names, or fewer. */
function movedNames(
  folder: Folder,
  members: FamilyMember[],
  ids: number[],
  holders: Map<number, FamilyMember>,
): Map<number, string> | undefined {
  const start = baseEnd(folder) ?? 0;
  const movable = uniqueBy(members, ({ content }) => content).filter(({ position }) => position >= start);
  const rises = movable.filter(({ digits }, index) => Number(digits) > Number(movable[index - 1]?.digits)).length;
  const direction = 2 * rises >= movable.length - 1 ? 1 : -1;
  const waiting = movable.toSorted((a, b) => direction * (Number(b.digits) - Number(a.digits)));
  const names = new Map<number, string>();
  for (const id of ids) {
    const member = id < start ? holders.get(id) : waiting.pop();
    if (!member) return undefined;
    names.set(id, member.content);
  }
  return waiting.length === 0 ? names : undefined;
}
