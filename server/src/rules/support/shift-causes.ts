import { isFree, tokensInUse } from '../../analysis/placeholders/families';
import { earlierOf } from '../../analysis/tokens/earlier';
import { baseEnd, gapsOf, holesOf, type Shift, shiftsOf } from '../../analysis/tokens/shifts';
import { changeTokens } from '../../edits/change-tokens';
import { fillVocabulary, insertInto, removeMentions, sortById } from '../../edits/entries';
import type { Folder } from '../../folder/folder';
import { type Slot, slotsById, slotsOf } from '../../folder/slots';
import { type Declaration, type TokenTable, withDefaults } from '../../formats/mention';
import type { LibraryLoad } from '../../loaders/library-load';
import { loadsOf } from '../../loaders/loads';
import { hasItems, neighbours } from '../../text/collections';
import type { Edit } from '../../text/span';
import { count, idRange, quote } from '../../text/wording';
import type { Fix } from '../rule';
import { filling, gapFixes, gapGroups, lostTokenHint, sizeOfGaps } from './gap-fixes';
import { layoutFix, renumbering } from './placeholder-fixes';

/** One reason why tokens load at other IDs than the written ones. */
export interface ShiftCause {
  /** The token that the finding stands on: the nearest to where the files were edited. */
  content: string;
  /** How many tokens it shifts. */
  shifted: number;
  /** As the end of a sentence. */
  reason: string;
  hint?: string;
  /** The file that was edited, if it is known. */
  file?: string;
  fixes: Fix[];
}

export function shiftCauses(folder: Folder): ShiftCause[] {
  const causes = [missingEntries, missingFromVocabulary, gaps, unsorted].flatMap((find) => find(folder));
  return causes.length ? causes : holeInVocabulary(folder);
}

const realigning = (title: string, edits: () => Edit[], freed: Slot[] = []): Fix => ({
  title,
  plan: () => ({ edits: edits(), intent: { realigns: true, frees: freed.map(({ content }) => content) } }),
});

const isIn = ({ file }: TokenTable, { declarations }: Slot): boolean =>
  declarations.some((entry) => entry.file === file);

const shiftsIn = (folder: Folder, load: LibraryLoad): Shift[] =>
  shiftsOf(folder).filter(({ outcomes }) => outcomes.some((outcome) => outcome.load === load));

/** The targets' loads first. */
function shiftingLoads(folder: Folder): LibraryLoad[] {
  const isTarget = ({ target }: LibraryLoad) => Number(folder.configuration.targets.includes(target));
  return loadsOf(folder)
    .all.filter((load) => shiftsIn(folder, load).length > 0)
    .sort((a, b) => isTarget(b) - isTarget(a));
}

function missingEntries(folder: Folder): ShiftCause[] {
  return shiftingLoads(folder)
    .flatMap((load): ShiftCause[] => {
      const [table] = load.tables;
      if (!table) return [];
      const shifted = shiftsIn(folder, load).map(({ slot }) => slot);
      const nextInTable = ({ id }: Slot) => shifted.find((slot) => slot.id > id && isIn(table, slot));
      // tokenizer.json's array is numbered first, so another table cannot make up for an entry in its middle.
      const isMissing = (slot: Slot) =>
        !load.tables.some((read) => isIn(read, slot)) || (load.followsArray && !isIn(table, slot) && nextInTable(slot));
      const missing = shifted.filter(isMissing);
      const [first] = missing;
      if (!first) return [];
      const asNew = ({ content, id, declarations }: Slot) => ({
        content,
        id,
        flags: withDefaults(declarations[0].flags),
      });
      const edits = () =>
        folder.tables.flatMap((other) =>
          insertInto(folder, other, missing.filter((slot) => !isIn(other, slot)).map(asNew)),
        );
      const removeAll = () =>
        removeMentions(
          folder,
          missing.flatMap(({ declarations }) => declarations),
        );
      const isLast = missing.at(-1) === slotsOf(folder).at(-1) && missing.length === shifted.length;
      const them = missing.length > 1 ? 'them' : 'it';
      const dropped = missing.map(({ content }) => content);
      const removal = isLast
        ? [realigning(`Remove ${them} from the other files`, removeAll, missing)]
        : dropped.every((content) => isFree(folder, content))
          ? [renumbering(folder)]
          : dropped.some((content) => tokensInUse(folder).has(content))
            ? []
            : [layoutFix(folder, `Remove ${them} from the other files, and fill the gap`, { dropped })];
      return [
        {
          content: (nextInTable(first) ?? first).content,
          shifted: shifted.length,
          reason: `${quote(first.content)} is missing from ${table.label}`,
          file: table.file,
          fixes: [
            realigning(`Add ${count(missing.length, 'missing token')} to every file`, edits, missing),
            ...removal,
          ],
        },
      ];
    })
    .slice(0, 1);
}

function missingFromVocabulary(folder: Folder): ShiftCause[] {
  const declared = holesOf(folder).flatMap((id) => slotsById(folder).get(id) ?? []);
  const [first] = declared;
  if (!first) return [];
  const title = `Put ${count(declared.length, 'token')} back into the vocabulary`;
  return [
    {
      content: first.content,
      shifted: shiftsOf(folder).length,
      reason: `${quote(first.content)} is missing from the vocabulary, which leaves a hole at ID ${first.id}`,
      fixes: [realigning(title, () => fillVocabulary(folder, declared), declared)],
    },
  ];
}

function gaps(folder: Folder): ShiftCause[] {
  return gapGroups(gapsOf(folder)).map((group) => {
    const [{ first, last, above }] = group;
    const closing = gapFixes(folder, group);
    const accepting = writeLoadedIds(folder);
    // Right after the vocabulary, a wide gap is what pruning leaves. Elsewhere, other IDs would move trained tokens.
    const isPruned =
      first === baseEnd(folder) &&
      accepting.length > 0 &&
      shiftsOf(folder).length < sizeOfGaps(group) &&
      !earlierOf(folder)?.byId.has(first);
    return {
      content: above.content,
      shifted: shiftsOf(folder).filter(({ slot }) => slot.id > last).length,
      reason: `no token has ${idRange(first, last)}, and loaders close such gaps`,
      hint: isPruned ? '' : lostTokenHint(folder, group[0]),
      fixes: isPruned ? [...accepting, ...closing] : [...closing, ...accepting],
    };
  });
}

function unsorted(folder: Folder): ShiftCause[] {
  const load = shiftingLoads(folder).find(
    ({ followsArray, tables }) => followsArray && tables[0]?.kind === 'tokenizer',
  );
  const table = load?.tables[0];
  const moved =
    table && firstMoved(table.entries.filter(({ content }) => load.added.base?.idOf(content) === undefined));
  if (!moved) return [];
  return [
    {
      content: moved.content,
      shifted: shiftsOf(folder).length,
      reason: 'added_tokens is numbered in the order of its entries, whatever their "id"',
      fixes: [realigning('Sort added_tokens by ID', () => sortById(folder, table)), ...writeLoadedIds(folder)],
    },
  ];
}

/** Where IDs fall, the block before has moved up or the one after has moved down: the shorter of the two. */
function firstMoved(entries: Declaration[]): Declaration | undefined {
  const fall = neighbours(entries).find(([earlier, later]) => later.id < earlier.id);
  if (!fall) return undefined;
  const [high, low] = fall;
  const at = entries.indexOf(low);
  const movedUp = entries.slice(0, at).filter(({ id }) => id > low.id);
  const movedDown = entries.slice(at).filter(({ id }) => id < high.id);
  return movedUp.length < movedDown.length ? movedUp[0] : low;
}

function holeInVocabulary(folder: Folder): ShiftCause[] {
  const shifts = shiftsOf(folder);
  const holes = holesOf(folder);
  if (!hasItems(shifts)) return [];
  const [{ slot, outcomes }] = shifts;
  const asGaps = holes.map((id) => ({ first: id, last: id }));
  return [
    {
      content: slot.content,
      shifted: shifts.length,
      reason: `added tokens are numbered from the count of vocabulary entries, ${outcomes[0].load.added.base?.size}, and the vocabulary skips ${holes.length ? `ID ${holes[0]}` : 'IDs'}`,
      fixes: [...filling(folder, asGaps), ...writeLoadedIds(folder)],
    },
  ];
}

/** Only where every loader has the same answer. */
function writeLoadedIds(folder: Folder): Fix[] {
  const known = loadsOf(folder).all.filter((load) => load.known).length;
  const isAgreed = ({ outcomes }: Shift) =>
    outcomes.length === known && outcomes.every(({ id }) => id !== undefined && id === outcomes[0].id);
  const shifts = shiftsOf(folder);
  if (!hasItems(shifts) || !isAgreed(shifts[0])) return [];
  const changes = shifts
    .filter(isAgreed)
    .map(({ slot: { content, id }, outcomes }) => ({ content, id, newId: outcomes[0].id }));
  const title = `Write the IDs that load (${count(changes.length, 'ID changes', 'IDs change')})`;
  return [{ title, plan: () => ({ edits: changeTokens(folder, changes) }) }];
}
