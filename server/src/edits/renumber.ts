import { familiesOf, type Family, type FamilyMember, familyOf } from '../analysis/placeholders/families';
import { consecutive, fewestChanges, isInOrder } from '../analysis/placeholders/numbering';
import { splitNumber } from '../analysis/placeholders/placeholder-names';
import { slipsOf } from '../analysis/slips/find-slips';
import type { Slip } from '../analysis/slips/slip';
import { pastesOf } from '../analysis/tokens/pastes';
import { baseEnd, gapsAmong } from '../analysis/tokens/shifts';
import type { Folder } from '../folder/folder';
import { type Slot, slotsOf } from '../folder/slots';
import { firstOf, itemAt, present } from '../text/collections';
import { count, quote } from '../text/wording';
import type { TokenChange } from './change-tokens';
import { continueFamily } from './continue-family';
import { memberChanges, planOf } from './member-changes';
import { nameIn } from './placeholder-name';
import { type Action, type Plan, Refusal, type SizedAction } from './plan';
import { takeBack } from './take-back';

function nameChanges(family: Family, evenly: boolean): TokenChange[] | undefined {
  if (!evenly && isInOrder(family.members)) return [];
  const numbers = (evenly ? consecutive : fewestChanges)(family.members);
  return (
    numbers && memberChanges(family.members, (_, index) => ({ newContent: nameIn(family, itemAt(numbers, index)) }))
  );
}

function offerNames(folder: Folder, title: string, changes: TokenChange[] = []): SizedAction[] {
  const size = changes.length;
  const plan = () => planOf(folder, changes);
  return size ? [{ title: `${title} (${count(size, 'name changes', 'names change')})`, size, plan }] : [];
}

export const renumberNames = (folder: Folder, family: Family): SizedAction[] =>
  offerNames(folder, 'Renumber placeholders', nameChanges(family, false));

export const renumberConsecutively = (folder: Folder, family: Family): Action[] =>
  offerNames(folder, 'Renumber consecutively', nameChanges(family, true));

/** Takes back the family's mistyped IDs; where it has none, closes it up. */
export function renumberIds(folder: Folder, family: Family): SizedAction[] {
  const slips = mistypedIds(folder, family);
  const changes = slips.length ? [] : (idChanges(folder, family) ?? []);
  const plan = () => (slips.length ? takeBack(folder, slips) : planOf(folder, changes));
  const size = slips.length || changes.length;
  return size ? [{ title: `Renumber placeholder IDs (${count(size, 'ID changes', 'IDs change')})`, size, plan }] : [];
}

const mistypedIds = (folder: Folder, { pattern }: Family): Slip[] =>
  slipsOf(folder).filter(
    ({ field, meant }) => field === 'id' && splitNumber(meant.content, folder.configuration)?.pattern === pattern,
  );

/** Gives the free members, in the order of their numbers, the IDs that no other token of their run has. */
function idChanges(folder: Folder, family: Family): TokenChange[] | undefined {
  const start = baseEnd(folder);
  const movable = family.members.filter(({ pinned, id }) => !pinned && id !== undefined && id >= (start ?? 0));
  if (movable.length === 0) return undefined;
  const moving = new Set(movable.map(({ content }) => content));
  const run = start === undefined ? runAround(folder, movable) : slotsOf(folder).filter(({ id }) => id >= start);
  const fixed = new Set(run.filter(({ content }) => !moving.has(content)).map(({ id }) => id));

  const free: number[] = [];
  for (let id = start ?? likelyStart(run); free.length < movable.length; id++) if (!fixed.has(id)) free.push(id);
  const taken = [...fixed, ...free].sort((a, b) => a - b).map((id) => ({ id }) as Slot);
  if (gapsAmong(taken, start ?? firstOf(taken).id).length > 0) return undefined;

  const rises = movable.filter((member, index) => Number(member.digits) > Number(movable[index - 1]?.digits)).length;
  const direction = 2 * rises >= movable.length - 1 ? 1 : -1;
  const ordered = movable.toSorted((a, b) => direction * (Number(a.digits) - Number(b.digits)));
  return memberChanges(ordered, (_, index) => ({ newId: free[index] }));
}

/** With no vocabulary: the slots from the family's first member on, and those that lead up to it without a gap. */
function runAround(folder: Folder, members: FamilyMember[]): Slot[] {
  const slots = slotsOf(folder);
  let first = slots.findIndex(({ id }) => id === firstOf(members).id);
  while (first > 0 && itemAt(slots, first).id - itemAt(slots, first - 1).id <= members.length) first--;
  return slots.slice(first);
}

/** The run's lowest ID, leaving aside one that was mistyped far too low. */
function likelyStart(run: Slot[]): number {
  const middle = run.length >> 1;
  return present(run.find(({ id }) => id >= itemAt(run, middle).id - middle - run.length)).id;
}

export interface RenumberOptions {
  /** A member's name, or any part of the family's. */
  family?: string;
  consecutive?: boolean;
  ids?: boolean;
}

export function renumber(folder: Folder, options: RenumberOptions): Plan {
  const wanted = options.family;
  const families = familiesOf(folder).filter(
    ({ pattern, members }) =>
      wanted === undefined || pattern.includes(wanted) || members.some(({ content }) => content === wanted),
  );
  if (wanted !== undefined && families.length === 0)
    throw new Refusal(`No numbered placeholders match ${quote(wanted)}.`);
  const [continuing] = pastesOf(folder)
    .filter(([{ entries }]) => families.some((family) => family === familyOf(folder, entries[0].content)))
    .flatMap((blocks) => continueFamily(folder, blocks));
  if (continuing) return { ...continuing.plan(), notes: [`${continuing.title.replace('Continue', 'Continued')}.`] };
  const slips = families.flatMap((family) => mistypedIds(folder, family));
  if (slips[0]) {
    const { places, meant } = slips[0];
    if (options.ids) return { ...takeBack(folder, slips), notes: [`Changed ${count(slips.length, 'ID')}.`] };
    throw new Refusal(`${quote(meant.content)} has the mistyped ID ${places[0].id}, for ${meant.id}.`, {
      next: 'renumber-ids',
    });
  }
  const changes = families.flatMap((family) => {
    const found = options.ids ? idChanges(folder, family) : nameChanges(family, options.consecutive ?? false);
    if (found) return found;
    const repeatsId = new Set(family.members.map(({ position }) => position)).size < family.members.length;
    const reason = options.ids
      ? 'a named token would move'
      : repeatsId
        ? 'two members share an ID'
        : 'a member that is in use would have to change its name';
    throw new Refusal(`${quote(family.pattern)} cannot be renumbered: ${reason}.`, {
      next: repeatsId && !options.ids ? 'renumber-ids' : undefined,
    });
  });
  const note = changes.length
    ? `Changed ${count(changes.length, options.ids ? 'ID' : 'name')}.`
    : families.length
      ? 'The placeholders are in order.'
      : 'The folder has no numbered placeholders.';
  return { ...planOf(folder, changes), notes: [note] };
}
