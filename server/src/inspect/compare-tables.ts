import type { Folder } from '../folder/folder';
import type { Merges } from '../formats/merges';
import { loadsOf } from '../loaders/loads';
import { count, grouped, quote } from '../text/wording';
import type { SettingChange } from './compare-settings';

/** A change to the merges or the scores, and the entries that it concerns. */
export interface TableChange {
  setting: SettingChange;
  entries: string[];
}

const mergesOf = (folder: Folder) => folder.facts('tokenizer')?.merges ?? folder.facts('merges')?.merges;

function mergeChanges(old: Folder, now: Folder): TableChange[] {
  const before = mergesOf(old);
  const after = mergesOf(now);
  if (!before || !after || before.equals(after)) return [];
  const lines = (merges: Merges) =>
    Array.from({ length: merges.entries.count }, (_, entry) => merges.partsOf(entry).slice(0, 2).join('\0')).filter(
      Boolean,
    );
  const was = lines(before);
  const is = lines(after);
  const wasSet = new Set(was);
  const isSet = new Set(is);
  const added = is.filter((line) => !wasSet.has(line));
  const removed = was.filter((line) => !isSet.has(line));
  const changed =
    added.length + removed.length ? [...removed, ...added] : was.filter((line, index) => line !== is[index]);
  const how = added.length + removed.length ? `${added.length} added, ${removed.length} removed` : 'in another order';
  const setting = {
    area: 'merges',
    name: 'merges',
    old: count(was.length, 'merge'),
    new: `${count(is.length, 'merge')}: ${how}`,
  } as const;
  return [{ setting, entries: changed.map((line) => line.replace('\0', '')) }];
}

function scoreChanges(old: Folder, now: Folder): TableChange[] {
  const [was, is] = [old, now].map((folder) => {
    const recipe = (loadsOf(folder).library ?? loadsOf(folder).known)?.recipe();
    const hasScores =
      recipe && !('unknown' in recipe) && ['unigram', 'sentencepiece'].includes(recipe.vocabulary.format);
    return hasScores ? recipe : undefined;
  });
  if (!was || !is || was.source === is.source) return [];
  const positions = Array.from(
    { length: Math.min(was.vocabulary.size, is.vocabulary.size) },
    (_, entry) => entry,
  ).filter((entry) => was.scoreOf(entry) !== is.scoreOf(entry));
  const [first] = positions;
  if (first === undefined) return [];
  const entries = positions.map((entry) => was.vocabulary.contentAt(entry));
  const name = `the score of ${quote(was.vocabulary.contentAt(first))}${positions.length > 1 ? `, and ${grouped(positions.length - 1)} more` : ''}`;
  return [
    { setting: { area: 'pipeline', name, old: String(was.scoreOf(first)), new: String(is.scoreOf(first)) }, entries },
  ];
}

export const tableChanges = (old: Folder, now: Folder): TableChange[] => [
  ...mergeChanges(old, now),
  ...scoreChanges(old, now),
];
