import { mergesOf } from '../model/failures';
import type { Folder } from '../model/folder';
import { loadsOf } from '../model/load';
import { idPlaceOf } from '../model/mentions';
import { holesOf, shiftsOf, type Shift } from '../model/shifts';
import { nameTargets } from '../model/targets';
import { groupBy } from '../text/collections';
import { count, list, quote } from '../text/wording';
import { remedyOf } from './gap-fixes';
import { alsoAt } from './reporting';
import { severityFor, type Report, type Rule } from './rule';
import { shiftCauses, type ShiftCause } from './shift-causes';

export const idShift: Rule = {
  name: 'id-shift',
  severity: 'error',
  when: 'A token loads at another ID than the written one, or not at all: after a gap, in an unsorted `added_tokens` array, or missing from the table that wins. A token that a loader merely lacks, because only a file that it never opens has it, is a warning.',
  quiet: 'A duplicate, a conflict or a broken merge explains it.',
  fixes:
    'Write the ID that was meant; make it load as written (fill the gap, sort, add the missing entry); renumber placeholder IDs; write the loaded IDs.',
  symptom: 'shift',
  check(folder) {
    const shifts = shiftsOf(folder);
    if (shifts.length === 0 || lostMergedEntry(folder)) return [];
    const shiftOf = ({ content }: ShiftCause) => shifts.find(({ slot }) => slot.content === content) ?? shifts[0]!;
    return shiftCauses(folder).map((cause) => report(folder, shiftOf(cause), cause));
  },
};

const lostMergedEntry = (folder: Folder): boolean =>
  holesOf(folder).length > 0 && loadsOf(folder).some((load) => mergesOf(folder, load)?.check.stranded.length);

function report(folder: Folder, { slot, outcomes }: Shift, { shifted, reason, fixes }: ShiftCause): Report {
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
  const places = slot.declarations.map(idPlaceOf);
  const harmed = shown.map(({ load }) => load.target);
  const others = shifted > 1 ? ` In all, ${count(shifted, 'token')} are affected.` : '';
  return {
    at: places[0]!,
    token: slot.content,
    severity: severityFor(folder, harmed, shown.every(neverRead) ? 'warning' : 'error'),
    message: `${quote(slot.content)} is written as ID ${slot.id} but ${list(results)}: ${reason}.${others} ${remedyOf(fixes, 'Number the tokens without a gap')}`,
    related: alsoAt(places[0]!, places),
    fixes,
  };
}
