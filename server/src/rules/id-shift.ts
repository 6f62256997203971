import { cutOffOf } from '../analysis/tokens/cut-off';
import { idPlaceOf } from '../analysis/tokens/mentions';
import { holesOf, type Shift, shiftsOf } from '../analysis/tokens/shifts';
import type { Folder } from '../folder/folder';
import { FILE } from '../formats/file-kinds';
import { loadsOf } from '../loaders/loads';
import { nameTargets } from '../loaders/targets';
import { groupBy, hasItems, mapAll } from '../text/collections';
import { count, list, quote } from '../text/wording';
import { type Draft, type Rule, severityFor } from './rule';
import { remedyOf } from './support/placeholder-fixes';
import { alsoAt } from './support/reporting';
import { type ShiftCause, shiftCauses } from './support/shift-causes';

export const idShift: Rule = {
  name: 'id-shift',
  severity: 'error',
  when: 'A token loads at another ID than the written one, or not at all: after a gap, in an unsorted `added_tokens` array, or missing from the file that wins. A token that a loader merely lacks, because only a file that it never opens has it, is a warning.',
  quiet: 'A duplicate, a conflict, a broken merge or a vocabulary that is cut off explains it.',
  fixes:
    'Write the ID that was meant; make it load as written (fill the gap, sort, add the missing entry); renumber placeholders; write the loaded IDs.',
  symptom: 'shift',
  check(folder) {
    const shifts = shiftsOf(folder);
    if (!hasItems(shifts) || lostMergedEntry(folder) || isAfterLostEntries(folder)) return [];
    const shiftOf = ({ content }: ShiftCause) => shifts.find(({ slot }) => slot.content === content) ?? shifts[0];
    return shiftCauses(folder).map((cause) => draft(folder, shiftOf(cause), cause));
  },
};

const isAfterLostEntries = (folder: Folder): boolean => ![undefined, FILE.merges].includes(cutOffOf(folder)?.file);

const lostMergedEntry = (folder: Folder): boolean =>
  holesOf(folder).length > 0 && loadsOf(folder).all.some((load) => load.merges?.check.stranded.length);

function draft(
  folder: Folder,
  { slot, outcomes }: Shift,
  { shifted, reason, hint = '', file, fixes }: ShiftCause,
): Draft {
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
  const neverRead = ({ load, id }: Shift['outcomes'][number]) =>
    id === undefined && !slot.declarations.some(({ file }) => load.vocabulary?.file === file);
  const places = mapAll(slot.declarations, idPlaceOf).sort((a, b) => Number(b.file === file) - Number(a.file === file));
  const harmed = shown.map(({ load }) => load.target);
  const others = shifted > 1 ? ` In all, ${count(shifted, 'token')} are affected.` : '';
  return {
    at: places[0],
    token: slot.content,
    others: shiftsOf(folder).map((shift) => shift.slot.content),
    severity: severityFor(folder, harmed, shown.every(neverRead) ? 'warning' : 'error'),
    message: `${quote(slot.content)} is written as ID ${slot.id} but ${list(results)}: ${reason}.${others}${hint} ${remedyOf(fixes, 'Number the tokens without a gap')}`,
    related: alsoAt(places[0], places),
    fixes,
  };
}
