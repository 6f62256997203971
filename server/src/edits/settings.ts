import type { Folder } from '../folder/folder';
import type { JsonArray, JsonObject } from '../syntax/json/nodes';
import { removeEntries, setMembers } from '../syntax/json/splices';
import { inFile, type Edit, type Span } from '../text/span';
import { Refusal } from './plan';

/** Sets top-level keys of a JSON file, creating the file if need be. */
export function setSettings(folder: Folder, file: string, values: [string, unknown][]): Edit[] {
  if (values.length === 0) return [];
  const source = folder.textFile(file);
  if (!source) return [{ file, start: 0, end: 0, text: `${JSON.stringify(Object.fromEntries(values), null, 2)}\n` }];
  const { root } = source.facts;
  if (root?.type !== 'object') throw new Refusal(`${file} holds no JSON object. Mend it first.`);
  return inFile(file, setMembers(source.text, root, values));
}

export function removeFrom(file: string, container: JsonObject | JsonArray, entries: Span[]): Edit[] {
  const removed = new Set(entries);
  return inFile(
    file,
    removeEntries(container, (entry) => removed.has(entry)),
  );
}
