// A mistyped ID leaves its token on a taken ID or beside a gap, and its own ID empty. Each such token is tried at each
// ID that it may have come from. A move counts if it ends a fault and disturbs no other token, and the best goes first.
import { type Slot, slotsOf } from '../../folder/slots';
import { Vocabulary } from '../../formats/vocabulary';
import { memoize } from '../../text/keeping';
import { isOneKeystroke } from '../../text/near-match';
import { isFree } from '../placeholders/families';
import { earlierOf, isAsEarlier, isNewName } from '../tokens/earlier';
import { baseEnd, gapsOf, holesOf, type IdRange } from '../tokens/shifts';
import { keepsOrder, relativesOf, sharersOf, type Support, supportFor, weightOf } from './id-evidence';
import { collisionOf, Ledger, shareTable } from './ledger';
import { type Candidate, type Evidence, MOST_SLIPS, type Slip, takeBest } from './slip';

/** A repair can be the evidence for its neighbour's, so the search runs again after each round. */
const ROUNDS = 4;
const MOST_SUSPECTS = 200;

/** The entries whose ID was mistyped. The ledger has the meant IDs afterwards. */
export function findIdSlips(ledger: Ledger): Slip[] {
  const suspects = [...new Set([...ledger.contested(), ...besideGaps(ledger)])].filter(({ declarations }) =>
    declarations.every(({ idAt }) => idAt),
  );
  const isBelowAll = ({ slip }: Candidate) => (slip.meant.id ?? NaN) < (slotsOf(ledger.folder)[0]?.id ?? NaN);
  const slips: Slip[] = [];
  for (let round = 0; round < ROUNDS && suspects.length <= MOST_SUSPECTS; round++) {
    const holes = holesIn(ledger);
    const found = takeBest(
      suspects
        .filter((slot) => ledger.holds(slot))
        .flatMap((slot) => candidatesFor(ledger, slot, holes))
        // Of two equal repairs, one that reaches below all added tokens, into the vocabulary, is named second.
        .sort((a, b) => Number(isBelowAll(a)) - Number(isBelowAll(b))),
    );
    if (found.length === 0) break;
    slips.push(...found);
  }
  return slips.filter((slip) => !slips.some((other) => movedTogether(slip, other)));
}

/** Neighbouring entries that are off by the same amount were moved as a block, which is no slip of one finger. */
function movedTogether(a: Slip, b: Slip): boolean {
  const apart = (a.places[0].id ?? NaN) - (b.places[0].id ?? NaN);
  return Math.abs(apart) === 1 && (a.meant.id ?? NaN) - (b.meant.id ?? NaN) === apart;
}

const runEnds = memoize((slots: Slot[]): number[] =>
  slots
    .filter(({ id }, index, all) => all[index - 1]?.id !== id - 1 || all[index + 1]?.id !== id + 1)
    .map(({ id }) => id),
);

function besideGaps(ledger: Ledger): Slot[] {
  const { vocabulary } = ledger;
  const hasHoles = vocabulary && vocabulary.size !== vocabulary.highestId + 1;
  return [
    ...runEnds(slotsOf(ledger.folder)),
    ...(hasHoles
      ? [vocabulary.highestId, ...(vocabulary.highestId > vocabulary.size ? idsPastSize(vocabulary) : [])]
      : []),
  ]
    .filter((id) => !ledger.has(id - 1) || !ledger.has(id + 1))
    .slice(0, MOST_SUSPECTS + 1)
    .flatMap((id) => ledger.withId(id));
}

function idsPastSize(vocabulary: Vocabulary): number[] {
  const ids: number[] = [];
  for (let entry = 0; entry < vocabulary.entries.count && ids.length <= MOST_SLIPS; entry++) {
    if (vocabulary.idAt(entry) >= vocabulary.size) ids.push(vocabulary.idAt(entry));
  }
  return ids;
}

/** The free IDs next to a taken one. */
function holesIn(ledger: Ledger): number[] {
  const besideSlots = runEnds(slotsOf(ledger.folder)).flatMap((id) => [id - 1, id + 1]);
  const inVocabulary = ledger.vocabulary ? [ledger.vocabulary.highestId + 1, ...holesOf(ledger.folder)] : [];
  return [...new Set([...besideSlots, ...inVocabulary])].filter((id) => !ledger.has(id)).slice(0, MOST_SUSPECTS);
}

/** A token, tried at another ID. */
interface Move {
  slot: Slot;
  id: number;
  support: Support;
  /** The two IDs are one keystroke apart. */
  isTypo: boolean;
  /** Where it stands now, it is in order with its family. */
  wasInOrder: boolean;
}

function candidatesFor(ledger: Ledger, slot: Slot, holes: number[]): Candidate[] {
  const relatives = relativesOf(ledger, slot);
  const sharers = sharersOf(ledger, slot);
  const [above = NaN, below = NaN] = ledger.idsAround(slot);
  const proposed = new Set([
    ...ledger.named(slot.content).map(({ id }) => id),
    ...relatives.flatMap(({ id, offset }) => [id - offset, id + offset]),
    above + 1,
    below - 1,
    ...holes,
  ]);
  const writtenWeight = weightOf(supportFor(ledger, slot, slot.id, relatives));
  const wasInOrder = keepsOrder(slot.id, relatives);

  return [...proposed]
    .filter(
      (id) => id >= 0 && id !== slot.id && keepsOrder(id, relatives) && keepsOrder(id, [...relatives, ...sharers]),
    )
    .flatMap((id): Candidate[] => {
      const isTypo = isOneKeystroke(String(slot.id), String(id));
      const move = (): Move => ({ slot, id, isTypo, wasInOrder, support: supportFor(ledger, slot, id, relatives) });
      const slip = slipOf(ledger, move());
      const gain = weightOf(move().support) - writtenWeight;
      // Of two entries that collide one must give way, and a gap has two readings, even if nothing tells which.
      if (!slip || gain < (collisionOf(ledger, slot) || slip.orGap ? 0 : 1)) return [];
      return [
        {
          slip,
          gain: gain + (isTypo ? 0.5 : 0),
          stands: () => ledger.holds(slot) && slipOf(ledger, move()) !== undefined,
          take: () => ledger.correct(slot, { content: slot.content, id }),
        },
      ];
    });
}

/** The slip that a move would take back; nothing unless it mends a fault and makes none. */
function slipOf(ledger: Ledger, move: Move): Slip | undefined {
  const { slot, id, support } = move;
  const copy = ledger.withId(id).find(({ content }) => content === slot.content);
  if (!support.isFree || (copy ? shareTable(slot, copy) : disturbsOthers(ledger, move))) return undefined;

  const evidence: Evidence = copy ? 'copy' : support.family ? 'family' : support.lines ? 'lines' : 'hole';
  const collides = copy !== undefined || ledger.withId(slot.id).length > 1;
  const fault = collides ? endedCollision(ledger, move, evidence, copy) : closedGap(ledger, move, evidence);
  if (!fault || isAsEarlier(ledger.folder, slot)) return undefined;
  return { field: 'id', places: slot.declarations, meant: { content: slot.content, id }, evidence, ...fault };
}

/** Loaders number tokens without gaps, so a token that leaves from below others takes them all one ID down. */
function disturbsOthers(ledger: Ledger, { slot, support, isTypo, wasInOrder }: Move): boolean {
  if (support.neighbours === 0) return true;
  const hasFollowers = ledger.withId(slot.id).length === 1 && ledger.has(slot.id + 1);
  // The lowest ID shows where the added tokens start, unless its line or its family says that it is out of place.
  const isOutOfPlace =
    !ledger.has(slot.id - 1) && (support.lines === 2 || !wasInOrder || (isTypo && support.family > 0));
  return hasFollowers && !isOutOfPlace;
}

type Fault = Pick<Slip, 'symptom' | 'witness' | 'orGap' | 'orClaim'>;

function endedCollision(ledger: Ledger, move: Move, evidence: Evidence, copy: Slot | undefined): Fault | undefined {
  const { folder } = ledger;
  const { slot, id, support, isTypo } = move;
  const collision = collisionOf(ledger, slot);
  if (!collision) return undefined;
  const isRepeat = collision.isRepeat && collision.other.id === slot.id;
  const fault: Fault = {
    symptom: isRepeat ? 'repeated-id' : 'conflict',
    witness: (copy ?? collision.other).declarations[0],
  };
  if (copy) return fault;
  // Two tables that give one ID two names disagree on a name.
  if (!isRepeat && collision.other.declarations[0].kind !== 'vocabulary') return undefined;

  // A hole, a setting or the family's order tells a typo. Else a named token may be meant to have the ID that it shares.
  const isFreeHere = (one: Slot) => isFree(folder, one.content);
  const isShown = support.neighbours === 2 || support.copies > 0 || (isFreeHere(slot) && !move.wasInOrder);
  if (isRepeat && !isShown && !(isFreeHere(slot) && isFreeHere(collision.other))) {
    const isTypedBeside = support.lines === 0 && ledger.idsAround(slot).includes(slot.id);
    const isNew = [slot, collision.other].some(({ content }) => isNewName(folder, content));
    return isTypo && !isTypedBeside && !isNew ? { ...fault, orClaim: true } : undefined;
  }
  if (isRepeat && !isFreeHere(slot) && isNewName(folder, slot.content)) return undefined;
  // Below the first added token lies the vocabulary, so it takes more than a line's place to move one there.
  const isBelowFirst = evidence === 'lines' && id < slot.id && !ledger.has(id - 1) && !isTypo;
  return isBelowFirst || (evidence === 'hole' && !isShown) ? undefined : fault;
}

/** Nothing collides, so all that speaks against the written ID is a gap. That must be a fault, and must close. */
function closedGap(
  ledger: Ledger,
  { slot, id, support, isTypo, wasInOrder }: Move,
  evidence: Evidence,
): Fault | undefined {
  const { folder } = ledger;
  const symptom = baseEnd(folder) === undefined ? 'gap' : 'shift';
  // The earlier tokens may show that nothing was deleted there.
  const orDeleted = (gap: IdRange | undefined): Fault => ({
    symptom,
    orGap: gap && earlierOf(folder)?.byId.has(id) !== false ? gap : undefined,
  });
  const isAlone = !ledger.has(slot.id - 1) && !ledger.has(slot.id + 1);
  const gaps = isAlone ? gapsBeside(ledger, slot) : [];
  const deletable = gaps.filter(({ first, last }) => last - first < slotsOf(folder).length);
  if (support.neighbours === 2) {
    // added_tokens_decoder lists base IDs too, so a hole in it says little.
    const isHoleAFault = symptom === 'shift' || slot.declarations.some(({ table }) => table === 'added');
    const signs = [support.lines === 2, isTypo, isHoleAFault].filter(Boolean).length;
    if (evidence !== 'family' && signs < 2) return undefined;
    const fitsAsWritten = isAlone ? evidence === 'hole' && deletable.length > 0 : wasInOrder && support.lines < 2;
    return orDeleted(fitsAsWritten && slot.declarations[0].kind !== 'vocabulary' ? { first: id, last: id } : undefined);
  }

  if (gaps.length === 0 || !(isTypo || evidence === 'family')) return undefined;
  return orDeleted(deletable.find(({ first, last }) => evidence !== 'family' && (id === first || id === last)));
}

function gapsBeside(ledger: Ledger, { id, declarations }: Slot): IdRange[] {
  if (declarations[0].kind === 'vocabulary') return [{ first: id - 1, last: id - 1 }];
  return gapsOf(ledger.folder).filter(({ first, last }) => last === id - 1 || first === id + 1);
}
