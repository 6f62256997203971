import { writtenId } from '../analysis/tokens/ids';
import { Refusal, type Intent } from '../edits/plan';
import type { Folder } from '../folder/folder';
import { slotsByContent, slotsOf } from '../folder/slots';
import type { LoadedToken } from '../loaders/added-vocabulary';
import type { Load } from '../loaders/load';
import { titleOf } from '../loaders/targets';
import { quote } from '../text/wording';

/** One loader's view of a folder before and after an edit. */
export interface Trial<Made extends Load = Load> {
  before: Folder;
  after: Folder;
  old: Made;
  now: Made;
}

const writtenIds = (folder: Folder, content: string): number[] =>
  slotsByContent(folder)
    .get(content)
    ?.map(({ id }) => id) ?? [];

/** Refuses an edit after which this loader has other IDs, or other tokens, than was intended. */
export function requireSameIds(trial: Trial, intent: Intent): void {
  const resized = !intent.realigns && trial.old.added.base?.size !== trial.now.added.base?.size;
  const problem =
    departure(trial, intent) ?? arrival(trial, intent) ?? (resized && 'the size of the vocabulary would change');
  if (problem) throw new Refusal(`Refused: in ${titleOf(trial.old.target)}, ${problem}.`);
}

/** The first token that would leave its ID unasked. */
function departure({ before, old, now }: Trial, { renames, frees, realigns }: Intent): string | undefined {
  const free = new Set(frees);
  for (const content of [...old.added.tokens.keys(), ...(renames?.keys() ?? [])]) {
    const name = renames?.get(content) ?? content;
    const oldId = old.added.idOf(content);
    const newId = now.added.idOf(name);
    if (oldId === undefined || oldId === newId || free.has(content)) continue;
    if (realigns && oldId !== writtenId(before, content)) continue;
    return `${quote(name)} would ${newId === undefined ? `be lost from ID ${oldId}` : `move from ID ${oldId} to ${newId}`}`;
  }
  return undefined;
}

/** The first new or freed token that would not land where it is written. */
function arrival({ after, old, now }: Trial, { renames, frees, realigns }: Intent): string | undefined {
  const free = new Set(frees);
  const formerName = new Map([...(renames ?? [])].map(([from, to]) => [to, from]));
  const isSettled = ({ content, id }: LoadedToken) => {
    const former = formerName.get(content) ?? content;
    return old.added.has(former) && (old.added.idOf(former) === id || !free.has(content));
  };
  for (const { content, id } of now.added.tokens.values().filter((token) => !isSettled(token))) {
    const holder = id === undefined ? undefined : now.added.base?.contentOf(id);
    const written = writtenIds(after, content);
    if (holder === content) continue;
    if (holder !== undefined) return `${quote(content)} would share ID ${id} with ${quote(holder)}`;
    if (written.length === 0 && !old.added.has(content))
      return `${quote(content)} would be appended as ${id === undefined ? 'a new ID' : `the new ID ${id}`}`;
    if (written.length > 0 && !written.includes(id ?? NaN) && !realigns)
      return `${quote(content)} would load as ID ${id}, not ${written[0]}`;
  }
  return undefined;
}

/** With no vocabulary in the folder, the written IDs are all that we have. */
export function requireSameWrittenIds(before: Folder, after: Folder, { renames, frees }: Intent): void {
  const free = new Set(frees);
  for (const { content, id } of slotsOf(before)) {
    const name = renames?.get(content) ?? content;
    if (!free.has(content) && !writtenIds(after, name).includes(id))
      throw new Refusal(`Refused: ${quote(name)} would no longer have ID ${id}.`);
  }
}
