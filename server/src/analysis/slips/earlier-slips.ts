// With the earlier tokens nothing need be weighed: of the entries at a fault, the one that has changed is the slip.
import type { Earlier } from '../../folder/history';
import { type Slot, slotsOf } from '../../folder/slots';
import { memoize } from '../../text/keeping';
import { isOneKeystroke, isTypoOf } from '../../text/near-match';
import { familiesOf, familyOf, tokensInUse } from '../placeholders/families';
import { splitNumber } from '../placeholders/placeholder-names';
import { earlierOf } from '../tokens/earlier';
import { baseEnd, gapsOf } from '../tokens/shifts';
import { collisionOf, Ledger, shareTable } from './ledger';
import { MOST_SLIPS, type Slip, type Symptom } from './slip';

/** Taking one back may free the ID that another had, so the search runs until it finds no more. */
export function findChangedIds(ledger: Ledger): Slip[] {
  const slips: Slip[] = [];
  let changed = changedSlots(ledger);
  while (changed.length > 0 && slips.length <= MOST_SLIPS) {
    const found = changed.flatMap((slot) => takeBackId(ledger, slot) ?? []);
    changed = found.length ? changed.filter((slot) => ledger.holds(slot)) : [];
    slips.push(...found);
  }
  return slips;
}

export const findChangedNames = (ledger: Ledger): Slip[] =>
  changedSlots(ledger).flatMap((slot) => takeBackName(ledger, slot) ?? []);

/** Without a vocabulary the files cannot show all faults, so the earlier tokens are worth reading in any case. */
function changedSlots(ledger: Ledger): Slot[] {
  const { folder } = ledger;
  const isWorthAsking =
    folder.history?.atHand ?? (baseEnd(folder) === undefined || ledger.contested().length + gapsOf(folder).length > 0);
  const earlier = isWorthAsking ? earlierOf(folder) : undefined;
  if (!earlier) return [];
  return changedSince(slotsOf(folder), earlier).flatMap(({ content, id }) =>
    ledger.withId(id).filter((slot) => slot.content === content),
  );
}

const changedSince = memoize((slots: Slot[], { byContent }: Earlier) =>
  slots.filter(({ content, id }) => byContent.get(content)?.id !== id),
);

function takeBackId(ledger: Ledger, slot: Slot): Slip | undefined {
  const { folder } = ledger;
  const { content, declarations } = slot;
  const id = earlierOf(folder)?.byContent.get(content)?.id;
  if (id === undefined || !declarations.every(({ idAt }) => idAt)) return undefined;
  const holders = ledger.withId(id);
  const copy = holders.find((other) => other.content === content);
  const isFreeAgain = copy ? holders.length === 1 && !shareTable(slot, copy) : !ledger.has(id);
  const collision = collisionOf(ledger, slot);
  if (!isFreeAgain || !(collision ?? leftHole(ledger, slot, id))) return undefined;

  ledger.correct(slot, { content, id });
  const alone = baseEnd(folder) === undefined ? 'gap' : 'shift';
  return {
    field: 'id',
    places: declarations,
    meant: { content, id },
    symptom: collision ? (collision.isRepeat ? 'repeated-id' : 'conflict') : alone,
    evidence: 'earlier',
    witness: collision?.other.declarations[0],
  };
}

/** A token that was moved with care leaves no gap, and stands beside others. */
function leftHole(ledger: Ledger, { id }: Slot, earlierId: number): boolean {
  const hasNeighbour = (one: number) => ledger.has(one - 1) || ledger.has(one + 1);
  const gaps = gapsOf(ledger.folder);
  const isStray = isOneKeystroke(String(id), String(earlierId)) || gaps.some(({ first }) => first === id + 1);
  return (
    gaps.some(({ first, last }) => first <= earlierId && earlierId <= last) ||
    (isStray && !hasNeighbour(id) && hasNeighbour(earlierId))
  );
}

function takeBackName(ledger: Ledger, slot: Slot): Slip | undefined {
  const name = earlierOf(ledger.folder)?.byId.get(slot.id)?.content;
  if (name === undefined || ledger.named(name).some((other) => other.id !== slot.id || shareTable(slot, other)))
    return undefined;
  const collision = collisionOf(ledger, slot);
  const symptom = collision?.isRepeat && collision.other.id !== slot.id ? 'repeated-name' : typoAs(ledger, slot, name);
  if (!symptom) return undefined;

  ledger.correct(slot, { content: name, id: slot.id });
  const witness = collision?.other.declarations[0];
  const meant = { content: name, id: slot.id };
  return { field: 'name', places: slot.declarations, meant, symptom, evidence: 'earlier', witness };
}

/** How a typo of `name` shows, if this is one. Any other new name is a rename. */
function typoAs(ledger: Ledger, { content, declarations }: Slot, name: string): Symptom | undefined {
  const { folder } = ledger;
  const { configuration } = folder;
  if (!isTypoOf(name, content) || tokensInUse(folder).has(content) || name.includes('/') !== content.includes('/'))
    return undefined;
  // No one makes the same typo in two files.
  if (ledger.named(name).length > 0) return declarations.length === 1 ? 'conflict' : undefined;
  const pattern = splitNumber(name, configuration)?.pattern;
  const isOfFamily = familiesOf(folder).some((family) => family.pattern === pattern);
  return isOfFamily && !familyOf(folder, content) ? 'misspelt' : undefined;
}
