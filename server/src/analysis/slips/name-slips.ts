// Four sources propose a name for an entry: another table, its family, the settings that use a name, and the merges.
// A proposal counts if the files say more for that name than for the written one, and the best goes first.
import type { Folder } from '../../folder/folder';
import { type Slot, type Slots, slotsByContent, slotsIn, slotsOf } from '../../folder/slots';
import { hasName, type NameMention } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { groupBy, uniqueBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { isOneKeystroke, isTypoOf } from '../../text/near-match';
import { strayMarkers } from '../chat/stray-markers';
import { familyOf, tokensInUse, writtenFamilies } from '../placeholders/families';
import { splitNumber } from '../placeholders/placeholder-names';
import { isAsEarlier } from '../tokens/earlier';
import { usesIn } from '../tokens/mentions';
import { doubtfulPositions, isMemberName, type Lineup, namesMeant, namesThatFit } from './family-names';
import { collisionOf, type Ledger, shareTable } from './ledger';
import { type Candidate, type Evidence, MOST_SLIPS, type Slip, type Symptom, takeBest } from './slip';

/** A family's order outweighs a typo that stands in every table. */
const FAMILY_WEIGHT = 6;
const MOST_SUSPECTS = 500;

/** A name that a slot may have been meant to have. */
interface Proposal {
  slot: Slot;
  name: string;
  evidence: Evidence;
  symptom: Symptom;
  witness?: NameMention;
}

/** The entries whose name was mistyped, once `idSlips` are taken back. */
export function findNameSlips(ledger: Ledger, idSlips: Slip[]): Slip[] {
  const lineups = lineupsOf(ledger.folder, idSlips);
  const proposals = [
    ...fromCopies(ledger),
    ...lineups.flatMap((lineup) => fromFamily(ledger, lineup)),
    ...fromUses(ledger),
    ...fromMerges(ledger),
  ];
  if (proposals.length > MOST_SUSPECTS) return [];
  const distinct = uniqueBy(proposals, ({ slot, name }) => JSON.stringify([slot.id, slot.content, name]));
  return takeBest(distinct.flatMap((proposal) => weighed(ledger, lineups, proposal)));
}

function lineupsOf(folder: Folder, idSlips: Slip[]): Lineup[] {
  const families = writtenFamilies(folder).filter(({ members }) => members[0].id !== undefined);
  const positionOf = (content: string, id: number) =>
    idSlips.find(({ places: [entry] }) => entry.id === id && entry.content === content)?.meant.id ?? id;
  return families.map((family) => {
    if (!idSlips.some(({ meant }) => isMemberName(family, meant.content))) return family;
    const moved = family.members.map((member) => ({
      ...member,
      position: positionOf(member.content, member.position),
    }));
    const members = uniqueBy(moved, ({ content, position }) => `${position} ${content}`);
    return { ...family, members: members.sort((a, b) => a.position - b.position) };
  });
}

/** Another table has a like name at the same ID. */
function fromCopies(ledger: Ledger): Proposal[] {
  const patternOf = (content: string) => splitNumber(content, ledger.folder.configuration)?.pattern;
  const areAlike = (a: string, b: string) => isTypoOf(a, b) || (patternOf(a) ?? a) === (patternOf(b) ?? b);
  return ledger.contested().flatMap((slot) =>
    ledger
      .withId(slot.id)
      .filter((other) => !shareTable(slot, other))
      .filter(({ content }) => areAlike(slot.content, content) || ledger.named(slot.content).length > 1)
      .map(({ content, declarations }) => ({
        slot,
        name: content,
        evidence: 'copy',
        symptom: 'conflict',
        witness: declarations[0],
      })),
  );
}

function fromFamily(ledger: Ledger, lineup: Lineup): Proposal[] {
  const { folder } = ledger;
  const isOfLargeFamily = ({ content }: Slot) =>
    !isMemberName(lineup, content) && 2 * (familyOf(folder, content)?.members.length ?? 0) > lineup.members.length;
  const isKept = ({ content }: Slot) => tokensInUse(folder).has(content) && ledger.named(content).length === 1;
  return doubtfulPositions(lineup)
    .slice(0, MOST_SUSPECTS)
    .flatMap((id) => ledger.withId(id))
    .filter((slot) => ledger.withId(slot.id).length === 1 && !isKept(slot) && !isOfLargeFamily(slot))
    .flatMap((slot) => {
      const symptom = isMemberName(lineup, slot.content) ? 'misnumbered' : 'misspelt';
      return namesMeant(lineup, slot.id, slot.content).map((name) => ({ slot, name, evidence: 'family', symptom }));
    });
}

/** One place for each setting or template that spells a name. */
const usesByName = memoize((folder: Folder) => {
  const uses = [...usesIn(folder).filter(hasName), ...strayMarkers(folder)];
  const distinct = uniqueBy(uses, ({ file, kind, key, content }) => JSON.stringify([file, key ?? kind, content]));
  return groupBy(distinct, ({ content }) => content);
});

/** Roles, lists or templates use a name that no table has, and nothing uses the entry that is spelt nearly so. */
function fromUses(ledger: Ledger): Proposal[] {
  const { folder } = ledger;
  const base = loadsOf(folder).known?.added.base;
  const uses = usesByName(folder);
  const unknown = [...uses].filter(
    ([name]) => base && !slotsByContent(folder).has(name) && base.idOf(name) === undefined,
  );
  return unknown.slice(0, MOST_SLIPS).flatMap(([name, [witness]]) =>
    slotsOf(folder)
      .filter(({ content }) => isOneKeystroke(content, name) && !uses.has(content) && !familyOf(folder, content))
      .flatMap(({ content }) => ledger.named(content))
      .map((slot) => ({ slot, name, evidence: 'use', symptom: 'undefined', witness })),
  );
}

/** Several merges need one text that the vocabulary lacks, and an entry that no merge uses is spelt nearly so. */
function fromMerges(ledger: Ledger): Proposal[] {
  const { folder, vocabulary } = ledger;
  const merges = vocabulary && folder.mergesFor(vocabulary.file);
  if (!merges) return [];
  const [name, ...more] = merges.missingFrom(vocabulary);
  // A single merge could as well hold the typo itself.
  if (name === undefined || more.length > 0 || merges.check(vocabulary).stranded.length < 2) return [];
  const isMerged = merges.usage();
  const contents = Array.from({ length: vocabulary.entries.count }, (_, entry) => vocabulary.contentAt(entry));
  // A single character is a letter of the alphabet, which no merge need use.
  const isUnused = (content: string) =>
    [...content].length > 1 && !isMerged(content) && !slotsByContent(folder).has(content);
  return contents
    .filter((content) => isOneKeystroke(content, name) && (isUnused(content) || ledger.named(content).length > 1))
    .flatMap((content) => ledger.named(content))
    .map((slot) => ({ slot, name, evidence: 'merge', symptom: 'merge' }));
}

const bracketsOf = (content: string): string => content.replace(/[\p{L}\d](?:[^]*[\p{L}\d])?/u, ' ');

const bracketCounts = memoize(({ byContent }: Slots) => groupBy(byContent.keys(), bracketsOf));

const isOnlyAt = (ledger: Ledger, id: number, content: string): boolean =>
  ledger.named(content).every((slot) => slot.id === id);

const usesAt = (ledger: Ledger, id: number, content: string): NameMention[] =>
  isOnlyAt(ledger, id, content) ? (usesByName(ledger.folder).get(content) ?? []) : [];

/** How much the files say for an ID having this name. */
function weightAt(ledger: Ledger, lineups: Lineup[], id: number, content: string): number {
  const entries = ledger.withId(id).find((slot) => slot.content === content)?.declarations ?? [];
  const likeBrackets = bracketCounts(slotsIn(ledger.folder)).get(bracketsOf(content)) ?? [];
  return (
    entries.length +
    usesAt(ledger, id, content).length +
    (isOnlyAt(ledger, id, content) ? 2 : 0) +
    (likeBrackets.some((other) => other !== content) ? 0.5 : 0) +
    (lineups.some((lineup) => namesThatFit(lineup, id).includes(content)) ? FAMILY_WEIGHT : 0)
  );
}

function weighed(ledger: Ledger, lineups: Lineup[], { slot, name, evidence, symptom, witness }: Proposal): Candidate[] {
  const { id, content } = slot;
  const gain = evidence === 'merge' ? 1 : weightAt(ledger, lineups, id, name) - weightAt(ledger, lineups, id, content);
  // Of two names for one ID one must give way, even if nothing tells which.
  if (gain < (evidence === 'copy' ? 0 : 1) || isAsEarlier(ledger.folder, slot)) return [];

  const collision = collisionOf(ledger, slot);
  const isRepeat = collision?.isRepeat && collision.other.content === content;
  const settings = usesAt(ledger, id, content).filter(({ kind }) => kind === 'role' || kind === 'list');
  const slip: Slip = {
    field: 'name',
    places: [...slot.declarations, ...settings],
    meant: { content: name, id },
    symptom: isRepeat ? 'repeated-name' : symptom,
    evidence,
    witness: witness ?? collision?.other.declarations[0],
  };

  const isStillWrong = () =>
    evidence === 'copy'
      ? ledger.withId(id).some((other) => other.content === name)
      : ledger.named(name).length === 0 && (!isRepeat || ledger.named(content).length > 1);
  // A number is judged by the members around it, so it is judged only once among them.
  const judges = symptom === 'misnumbered' ? [-2, -1, 1, 2].flatMap((step) => ledger.withId(id + step)) : [];
  const stands = () =>
    [slot, ...judges].every((one) => ledger.holds(one)) && isOnlyAt(ledger, id, name) && isStillWrong();
  return [{ slip, gain, stands, take: () => ledger.correct(slot, { content: name, id }) }];
}
