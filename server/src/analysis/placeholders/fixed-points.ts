// The tokens that a layout does not choose a place for: the named ones, and the placeholders that something uses.
import { Folder } from '../../folder/folder';
import { type Slot, slotsOf } from '../../folder/slots';
import { type TableToken, type Flags, withDefaults } from '../../formats/mention';
import { groupBy, uniqueBy } from '../../text/collections';
import { isDelimited } from '../../text/token-shape';
import { baseToMatch, conflictsOf, slotsNotIn } from '../tokens/conflicts';
import { isNewName } from '../tokens/earlier';
import { isFree } from './families';
import { looksLikePlaceholder } from './placeholder-names';

/** Tokens that contradict each other, and that no placeholder can give way for. */
export type Deadlock = [Pick<Slot, 'content' | 'id'>, Pick<Slot, 'content' | 'id'>];

export interface FixedPoints {
  tokens: TableToken[];
  /** A layout leaves all entries with these tokens' IDs as they are. */
  deadlocks: Deadlock[];
}

export function flagsOfSlot({ content, declarations }: Slot): Flags {
  const written = declarations.find(({ object }) => object)?.flags;
  return withDefaults(written ?? { special: isDelimited(content) });
}

/** `isMovable` tells the free members of the families that are laid out. */
export function fixedPoints(
  folder: Folder,
  isMovable: (content: string) => boolean,
  placed: ReadonlyMap<string, number>,
  dropped: readonly string[],
): FixedPoints {
  const tokenOf = (slot: Slot) => ({
    content: slot.content,
    id: placed.get(slot.content) ?? slot.id,
    flags: flagsOfSlot(slot),
  });
  const slots = slotsOf(folder).filter(({ content }) => !dropped.includes(content));
  const staying = uniqueBy(slots.filter(({ content }) => !isMovable(content)).map(tokenOf), keyOfToken);
  const namedIds = new Set(staying.filter(({ content }) => !isFree(folder, content)).map(({ id }) => id));
  // A placeholder that has no family gives way to a name too.
  const tokens = staying.filter(({ content, id }) => !isFree(folder, content) || !namedIds.has(id));

  const pairs = (groups: Map<unknown, TableToken[]>) =>
    [...groups.values()].flatMap(([first, ...rest]) => (first ? rest.map((other): Deadlock => [other, first]) : []));
  const deadlocks = [
    ...pairs(groupBy(tokens, ({ id }) => id)),
    ...pairs(groupBy(tokens, ({ content }) => content)),
    ...againstVocabulary(folder, isMovable).filter(
      ([{ content }]) => !placed.has(content) && !dropped.includes(content),
    ),
    ...staleNames(folder),
  ];
  const stuck = new Set(deadlocks.flat().map(({ id }) => id));
  const held = slots.filter(({ content, id }) => isMovable(content) && stuck.has(id)).map(tokenOf);
  return { tokens: [...tokens, ...held], deadlocks };
}

export const keyOfToken = ({ content, id }: Pick<Slot, 'content' | 'id'>): string => `${id} ${content}`;

function againstVocabulary(folder: Folder, isMovable: (content: string) => boolean): Deadlock[] {
  const base = baseToMatch(folder);
  return (base ? slotsNotIn(base, folder) : []).flatMap((slot): Deadlock[] => {
    const holder = base?.contentOf(slot.id);
    const id = base?.idOf(slot.content);
    if (holder !== undefined && !isMovable(holder)) return [[slot, { content: holder, id: slot.id }]];
    return id === undefined || isMovable(slot.content) ? [] : [[slot, { content: slot.content, id }]];
  });
}

/** A name in a file that no loader reads may be left from long ago, so it takes no placeholder's place. */
const staleNames = (folder: Folder): Deadlock[] =>
  conflictsOf(folder)
    .filter(({ odd, readers }) => readers.length === 0 && !looksLikePlaceholder(odd.content, folder.configuration))
    .filter(({ kind, odd }) => kind === 'two-names' && !isNewName(folder, odd.content))
    .map(({ odd, usual }) => [odd, usual]);
