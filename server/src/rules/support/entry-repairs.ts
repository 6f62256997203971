import { vocabularyOf, writtenId } from '../../analysis/tokens/ids';
import { Folder } from '../../folder/folder';
import { slotsById } from '../../folder/slots';
import { entriesById } from '../../folder/table-index';
import type { Repair, ValueProblem } from '../../formats/problems';
import { membersOf } from '../../syntax/json/nodes';
import { insertEntries, spacingOf } from '../../syntax/json/splices';
import { firstReaching } from '../../text/collections';
import { quote } from '../../text/wording';

/** Mends an entry of a table with what the other files or its neighbours show. */
export const entryRepair = (folder: Folder, problem: ValueProblem): Repair | undefined =>
  garbledIdRepair(folder, problem) ?? lostNameRepair(folder, problem);

/** For an ID that is no number: the one that another file gives the token, or the only one between its neighbours'. */
function garbledIdRepair(folder: Folder, { file, start, end, garbledId }: ValueProblem): Repair | undefined {
  const table = folder.file(file)?.facts.table;
  if (!garbledId || !table) return undefined;
  const { entries } = table;
  const next = firstReaching(entries, ({ entry }) => entry.start >= end);
  const above = entries[next - 1];
  const id =
    writtenId(folder, garbledId.token) ?? (above && entries[next]?.id === above.id + 2 ? above.id + 1 : undefined);
  if (id === undefined || entriesById(table).has(id)) return undefined;
  const text = garbledId.isKey ? `"${id}"` : String(id);
  return { title: `Write ${id}`, safe: false, splices: () => [{ start, end, text }] };
}

function lostNameRepair(folder: Folder, { file, start, lostName: id }: ValueProblem): Repair | undefined {
  if (id === undefined) return undefined;
  const content = slotsById(folder).get(id)?.[0].content ?? vocabularyOf(folder)?.contentOf(id);
  const entry = membersOf(folder.file(file)?.facts.table?.container).find(({ key }) => key.start === start)?.value;
  if (content === undefined || entry?.type !== 'object') return undefined;
  const text = folder.textOf(file);
  const splices = () =>
    insertEntries(text, entry, [{ index: 0, text: spacingOf(text, entry).member('content', content) }]);
  return { title: `Write ${quote(content)}, as the other files have it`, safe: false, splices };
}
