import { writtenId } from '../../analysis/tokens/ids';
import type { Folder } from '../../folder/folder';
import type { Repair, ValueProblem } from '../../formats/problems';

/** For an ID that is no number: the one that another file gives the token, or the only one between its neighbours'. */
export function garbledIdRepair(folder: Folder, { file, start, end, garbledId }: ValueProblem): Repair | undefined {
  if (!garbledId) return undefined;
  const { entries } = folder.file(file)!.facts.table!;
  const above = entries.findLast(({ entry }) => entry.end <= start);
  const below = entries.find(({ entry }) => entry.start >= end);
  const id = writtenId(folder, garbledId.token) ?? (above && below?.id === above.id + 2 ? above.id + 1 : undefined);
  if (id === undefined || entries.some((other) => other.id === id)) return undefined;
  const text = garbledId.isKey ? `"${id}"` : String(id);
  return { title: `Write ${id}`, safe: false, splices: () => [{ start, end, text }] };
}
