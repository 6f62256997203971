import { changeTokens } from '../edits/change-tokens';
import { fillVocabulary, insertInto, sortById } from '../edits/entries';
import { fillGaps } from '../edits/fill-gap';
import { renumberIds } from '../edits/renumber';
import { withDefaults, type TokenTable } from '../formats/facts';
import { familyOf, groupKey, type Family } from '../model/families';
import type { Folder } from '../model/folder';
import { loadsOf, type Load } from '../model/load';
import { idPlaceOf } from '../model/mentions';
import { gapsOf, holesOf, shiftsOf, type Shift } from '../model/shifts';
import { slotsById, type Slot } from '../model/slots';
import { nameTargets } from '../model/targets';
import { groupBy, memoize } from '../text/collections';
import { count, idRange, likewise, list, quote } from '../text/wording';
import { alsoAt } from './reporting';
import { severityFor, type Fix, type Report, type Rule } from './rule';

export const idShift: Rule = {
  name: 'id-shift',
  severity: 'error',
  when: 'A token loads at another ID than the written one, or not at all: after a gap, in an unsorted `added_tokens` array, or missing from the table that wins. A token that a loader merely lacks, because only a file that it never opens has it, is a warning.',
  quiet: 'A duplicate or a conflict explains it.',
  fixes:
    'Make it load as written (fill the gap, sort, add the missing entry); renumber placeholder IDs; write the loaded IDs.',
  check(folder) {
    const shifts = shiftsOf(folder);
    const causes = new Map<Load, Cause>();
    const causeIn = (load: Load) => causes.get(load) ?? causes.set(load, causeOf(folder, load, shifts)).get(load)!;
    const groups = groupBy(
      shifts,
      ({ slot, outcomes }) => `${outcomes[0]!.id === undefined} ${groupKey(folder, slot.content)}`,
    );
    const renumbering = memoize((family: Family) => renumberIds(folder, family));
    const accepting = shifts.length ? writeLoadedIds(folder) : [];
    const otherFixes = (family: Family | undefined) => [...(family ? renumbering(family) : []), ...accepting];
    return [...groups.values()].map((group) => report(folder, group, causeIn, otherFixes));
  },
};

interface Cause {
  /** Why, as the end of a sentence. */
  reason: string;
  remedy: string;
  fixes: Fix[];
}

function report(
  folder: Folder,
  group: [Shift, ...Shift[]],
  causeIn: (load: Load) => Cause,
  otherFixes: (family: Family | undefined) => Fix[],
): Report {
  const { slot, outcomes } = group[0];
  const targeted = outcomes.filter(({ load }) => folder.configuration.targets.includes(load.target));
  const shown = targeted.length ? targeted : outcomes;
  const results = [...groupBy(shown, ({ id }) => id)].map(([id, same]) => {
    const sharer = id === undefined ? undefined : same[0].load.added.base?.contentOf(id);
    const result =
      id === undefined
        ? 'is not loaded at all'
        : `loads as ${id}${sharer === undefined ? '' : `, the ID of ${quote(sharer)},`}`;
    return `${result} in ${nameTargets(same.map(({ load }) => load.target))}`;
  });
  const { reason, remedy, fixes } = causeIn(shown[0]!.load);
  const neverRead = ({ load, id }: Shift['outcomes'][number]) =>
    id === undefined && !slot.declarations.some(({ file }) => load.vocabulary?.file === file);
  const places = slot.declarations.map(idPlaceOf);
  const family = familyOf(folder, slot.content);
  return {
    at: places[0]!,
    token: slot.content,
    severity: severityFor(
      folder,
      shown.map(({ load }) => load.target),
      shown.every(neverRead) ? 'warning' : 'error',
    ),
    message: `${quote(slot.content)} is written as ID ${slot.id} but ${list(results)}: ${reason}.${likewise(group.length - 1, 'token')} ${remedy}.`,
    related: alsoAt(places[0]!, places),
    fixes: [...fixes, ...otherFixes(family)],
  };
}

function causeOf(folder: Folder, load: Load, shifts: Shift[]): Cause {
  const realigning = (title: string, edits: () => ReturnType<typeof sortById>, frees: Slot[] = []): Fix => ({
    title,
    plan: () => ({ edits: edits(), intent: { realigns: true, frees: frees.map(({ content }) => content) } }),
  });
  const table = load.tables[0];
  const shifted = shifts
    .filter(({ outcomes }) => outcomes.some((outcome) => outcome.load === load))
    .map(({ slot }) => slot);
  const missing = shifted.filter(
    (slot) => !slot.declarations.some(({ file }) => load.tables.some((read) => read.file === file)),
  );
  if (missing.length && table) {
    const lacking = (other: TokenTable) =>
      missing.filter((slot) => !slot.declarations.some(({ file }) => file === other.file));
    const asNew = ({ content, id, declarations }: Slot) => ({
      content,
      id,
      flags: withDefaults(declarations[0].flags),
    });
    const edits = () => folder.tables.flatMap((other) => insertInto(folder, other, lacking(other).map(asNew)));
    const reason = `${quote(missing[0]!.content)} is missing from ${table.label}, where that loader looks`;
    return {
      reason,
      remedy: 'Add it there',
      fixes: [realigning(`Add ${count(missing.length, 'missing token')} to every table`, edits, missing)],
    };
  }

  const holes = holesOf(folder);
  const declared = holes.flatMap((id) => slotsById(folder).get(id) ?? []);
  if (declared.length) {
    const reason = `${quote(declared[0]!.content)} is missing from the vocabulary, which leaves a hole at ID ${declared[0]!.id}`;
    return {
      reason,
      remedy: 'Put it back',
      fixes: [
        realigning(
          `Put ${count(declared.length, 'token')} back into the vocabulary`,
          () => fillVocabulary(folder, declared),
          declared,
        ),
      ],
    };
  }
  const gaps = gapsOf(folder);
  if (gaps.length) {
    const { first, last } = gaps[0]!;
    return {
      reason: `no token has ${idRange(first, last)}, and loaders close such gaps`,
      remedy: 'Fill the gap',
      fixes: fillGaps(folder, gaps),
    };
  }
  const sorted = table?.entries
    .filter(({ content }) => load.added.base?.idOf(content) === undefined)
    .every(({ id }, index, all) => id > (all[index - 1]?.id ?? -1));
  if (load.followsArray && table && !sorted) {
    return {
      reason: 'added_tokens is numbered in the order of its entries, whatever their "id"',
      remedy: 'Sort it',
      fixes: [realigning('Sort added_tokens by ID', () => sortById(folder, table))],
    };
  }
  const reason = `added tokens are numbered from the count of vocabulary entries, ${load.added.base?.size}, and the vocabulary skips ${holes.length ? `ID ${holes[0]}` : 'IDs'}`;
  return {
    reason,
    remedy: 'Fill that hole',
    fixes: fillGaps(
      folder,
      holes.map((id) => ({ first: id, last: id })),
    ),
  };
}

/** Only where every loader has the same answer. */
function writeLoadedIds(folder: Folder): Fix[] {
  const shifts = shiftsOf(folder);
  const agreed = ({ outcomes }: Shift) =>
    outcomes.length === loadsOf(folder).filter(({ known }) => known).length &&
    outcomes.every(({ id }) => id !== undefined && id === outcomes[0]!.id);
  if (!agreed(shifts[0]!)) return [];
  const plan = () => {
    const changes = shifts
      .filter(agreed)
      .map(({ slot: { content, id }, outcomes }) => ({ content, id, newId: outcomes[0]!.id }));
    return { edits: changeTokens(folder, changes) };
  };
  return [{ title: `Write the IDs that load (${count(shifts.length, 'ID changes', 'IDs change')})`, plan }];
}
