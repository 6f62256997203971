import type { Folder } from '../../folder/folder';
import { slotsOf, type Slot } from '../../folder/slots';
import { groupBy, isDefined, memoize } from '../../text/collections';
import { isOneKeystroke } from '../../text/near-match';
import { splitNumber } from '../placeholders/placeholder-names';
import { mentionsIn } from '../tokens/mentions';
import { baseEnd, gapsOf, holesOf, type Gap } from '../tokens/shifts';
import { collisionOf, shareTable, type Ledger } from './ledger';
import { MOST_SLIPS, takeBest, type Candidate, type Evidence, type Slip } from './slip';

/** A repair can be the evidence for its neighbour's, so the search runs again after each round. */
const ROUNDS = 4;
const MOST_SUSPECTS = 200;
/** How many numbers away a family's nearest member is looked for. */
const FAMILY_REACH = 8;

/** The entries whose ID was mistyped. The ledger has the meant IDs afterwards. */
export function findIdSlips(ledger: Ledger): Slip[] {
  const suspects = [...new Set([...ledger.contested(), ...besideGaps(ledger)])].filter(({ declarations }) =>
    declarations.every(({ idAt }) => idAt),
  );
  const slips: Slip[] = [];
  for (let round = 0; round < ROUNDS && suspects.length <= MOST_SUSPECTS; round++) {
    const holes = holesIn(ledger);
    const found = takeBest(
      suspects.filter((slot) => ledger.holds(slot)).flatMap((slot) => repairs(ledger, slot, holes)),
    );
    if (found.length === 0) break;
    slips.push(...found);
  }
  return slips;
}

/** Neighbouring entries that are off by the same amount were moved as a block, which is no slip of one finger. */
export function isPartOfBlock({ places: [{ id }], meant, field }: Slip, slips: Slip[]): boolean {
  return (
    field === 'id' &&
    slips.some(
      (other) => Math.abs(other.places[0].id! - id!) === 1 && other.meant.id! - other.places[0].id! === meant.id! - id!,
    )
  );
}

function besideGaps(ledger: Ledger): Slot[] {
  const { vocabulary } = ledger;
  const ids = [...runEnds(ledger)];
  if (vocabulary && vocabulary.size !== vocabulary.highestId + 1) ids.push(vocabulary.highestId, ...strayIds(ledger));
  return ids
    .filter((id) => !ledger.has(id - 1) || !ledger.has(id + 1))
    .slice(0, MOST_SUSPECTS + 1)
    .flatMap((id) => ledger.withId(id));
}

/** The IDs of a vocabulary past its size. */
function strayIds({ vocabulary }: Ledger): number[] {
  const ids: number[] = [];
  for (let row = 0; row < vocabulary!.rows.count && ids.length <= MOST_SLIPS; row++) {
    if (vocabulary!.idAt(row) >= vocabulary!.size) ids.push(vocabulary!.idAt(row));
  }
  return ids;
}

/** The free IDs next to a taken one. */
function holesIn(ledger: Ledger): number[] {
  const besideSlots = runEnds(ledger).flatMap((id) => [id - 1, id + 1]);
  const inVocabulary = ledger.vocabulary ? [ledger.vocabulary.highestId + 1, ...holesOf(ledger.folder)] : [];
  return [...new Set([...besideSlots, ...inVocabulary])].filter((id) => !ledger.has(id)).slice(0, MOST_SUSPECTS);
}

const runEnds = memoize(({ folder }: Ledger): number[] =>
  slotsOf(folder)
    .filter(({ id }, index, all) => all[index - 1]?.id !== id - 1 || all[index + 1]?.id !== id + 1)
    .map(({ id }) => id),
);

/** A member of a slot's family that has an ID to itself, next to another token's. */
interface Relative {
  id: number;
  /** Its number minus the slot's. */
  offset: number;
}

/** The two nearest on each side, by number. */
function relativesOf(ledger: Ledger, { content }: Slot): Relative[] {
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

/** What the files say for a slot having one ID. */
interface Support {
  copies: number;
  family: number;
  lines: number;
  /** How many of the two IDs beside it are taken. */
  neighbours: number;
  /** No ID is taken for some way around it. */
  isRemote: boolean;
  /** No other name has it. */
  isFree: boolean;
}

const weightOf = ({ copies, family, lines, neighbours, isRemote, isFree }: Support): number =>
  copies + family + lines + neighbours + (isFree ? 2 : 0) - (isRemote ? 1 : 0);

const usesById = memoize((folder: Folder) =>
  groupBy(
    mentionsIn(folder).filter(({ kind }) => kind !== 'declaration'),
    ({ id }) => id,
  ),
);

function supportFor(ledger: Ledger, slot: Slot, id: number, relatives: Relative[]): Support {
  const holders = ledger.withId(id);
  const [above, below] = ledger.idsAround(slot);
  const uses = (usesById(ledger.folder).get(id) ?? []).filter(({ content = slot.content }) => content === slot.content);
  const isFree = holders.every(({ content }) => content === slot.content) && (holders.length > 0 || !ledger.has(id));
  const isTaken = (other: number) => (other === slot.id ? ledger.withId(other).length > 1 : ledger.has(other));
  return {
    copies:
      (holders.find(({ content }) => content === slot.content)?.declarations.length ?? 0) + (isFree ? uses.length : 0),
    family: Math.min(
      2,
      relatives.filter((relative) => Math.abs(relative.id - id) === Math.abs(relative.offset)).length,
    ),
    lines: Number(above === id - 1) + Number(below === id + 1),
    neighbours: [id - 1, id + 1].filter(isTaken).length,
    isRemote: ![-3, -2, -1, 1, 2, 3].some((step) => isTaken(id + step)),
    isFree,
  };
}

function repairs(ledger: Ledger, slot: Slot, holes: number[]): Candidate[] {
  const relatives = relativesOf(ledger, slot);
  const [above, below] = ledger.idsAround(slot);
  const proposed = new Set([
    ...ledger.named(slot.content).map(({ id }) => id),
    ...relatives.flatMap(({ id, offset }) => [id - offset, id + offset]),
    ...[above === undefined ? above : above + 1, below === undefined ? below : below - 1].filter(isDefined),
    ...holes,
  ]);
  const written = supportFor(ledger, slot, slot.id, relatives);
  return [...proposed].flatMap((id): Candidate[] => {
    const explained = () =>
      id !== slot.id && id >= 0 && ledger.holds(slot) && keepsOrder(id, relatives)
        ? explanation(ledger, slot, id, supportFor(ledger, slot, id, relatives))
        : undefined;
    const slip = explained();
    const gain = slip ? weightOf(supportFor(ledger, slot, id, relatives)) - weightOf(written) : -1;
    // Of two entries that collide one must give way, even if nothing tells which.
    if (!slip || gain < (collisionOf(ledger, slot) ? 0 : 1)) return [];
    const tieBreak = isOneKeystroke(String(slot.id), String(id)) ? 0.5 : 0;
    const take = () => ledger.correct(slot, { content: slot.content, id });
    return [{ slip, gain: gain + tieBreak, stands: () => explained() !== undefined, take }];
  });
}

/** Whether a placeholder at this ID would be in order with its relatives, in either direction. */
const keepsOrder = (id: number, relatives: Relative[]): boolean =>
  [1, -1].some((direction) => relatives.every((relative) => (direction * (relative.id - id)) / relative.offset >= 1));

/** The slip that moving a slot to `id` would take back; nothing unless that mends a fault and makes none. */
function explanation(ledger: Ledger, slot: Slot, id: number, support: Support): Slip | undefined {
  const { folder } = ledger;
  const copy = ledger.withId(id).find(({ content }) => content === slot.content);
  const collision = collisionOf(ledger, slot);
  const isShared = ledger.withId(slot.id).length > 1;
  const leavesHole = !isShared && ledger.has(slot.id - 1) && ledger.has(slot.id + 1);
  if (!support.isFree || (copy ? shareTable(slot, copy) : leavesHole || support.neighbours === 0)) return undefined;

  const isTypo = isOneKeystroke(String(slot.id), String(id));
  const evidence: Evidence = copy ? 'copy' : support.family ? 'family' : support.lines ? 'lines' : 'hole';
  const slip = { field: 'id', places: slot.declarations, meant: { content: slot.content, id }, evidence } as const;
  if (copy || isShared) {
    const isBelowFirst = evidence === 'lines' && id < slot.id && !ledger.has(id - 1);
    const isRepeat = collision!.isRepeat && collision!.other.id === slot.id;
    // Two tables that give one ID two names disagree on a name.
    const isRenamed = !copy && !isRepeat && collision!.other.declarations[0].kind !== 'vocabulary';
    if (isBelowFirst || isRenamed || (evidence === 'hole' && support.neighbours < 2)) return undefined;
    return {
      ...slip,
      symptom: isRepeat ? 'repeated-id' : 'conflict',
      witness: (copy ?? collision!.other).declarations[0],
    };
  }

  // Nothing collides, so all that speaks against the written ID is a gap. That must be a fault, and must close.
  const symptom = baseEnd(folder) === undefined ? 'gap' : 'shift';
  if (support.neighbours === 2) {
    // added_tokens_decoder lists base IDs too, so a hole in it says little.
    const holesCount =
      symptom === 'shift' || slot.declarations.some(({ file }) => file === folder.nameOf('addedTokens'));
    const isShown = evidence === 'family' || (support.lines === 2 ? isTypo || holesCount : isTypo && holesCount);
    return isShown ? { ...slip, symptom } : undefined;
  }
  const gap = gapBeside(ledger, slot);
  if (!gap) return undefined;
  const mayBeDeletion =
    evidence !== 'family' && (id === gap.first || id === gap.last) && gap.last - gap.first < slotsOf(folder).length;
  if (mayBeDeletion) return isTypo ? { ...slip, symptom, orGap: gap } : undefined;
  return isTypo || evidence === 'family' ? { ...slip, symptom } : undefined;
}

/** The gap that a slot stands in all alone. */
function gapBeside(ledger: Ledger, { id, declarations }: Slot): Pick<Gap, 'first' | 'last'> | undefined {
  if (ledger.has(id - 1) || ledger.has(id + 1)) return undefined;
  if (declarations[0].kind === 'vocabulary') return { first: id - 1, last: id - 1 };
  return gapsOf(ledger.folder).find(({ first, last }) => last === id - 1 || first === id + 1);
}
