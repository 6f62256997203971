import { isFree } from '../analysis/placeholders/families';
import { type Entry, searchTokens } from '../analysis/tokens/token-list';
import type { Folder } from '../folder/folder';
import { type Flag, FLAGS } from '../formats/mention';
import type { Vocabulary } from '../formats/vocabulary';
import type { LibraryLoad } from '../loaders/library-load';
import { loadsOf } from '../loaders/loads';

export interface TokenChanges {
  /** The ID is null for a token that the class appends where we cannot tell. */
  added: { content: string; id: number | null }[];
  removed: { content: string; id: number | null }[];
  renamed: { id: number; old: string; new: string }[];
  moved: { content: string; old: number; new: number }[];
  flags: { content: string; flag: Flag; old: boolean; new: boolean }[];
}

/** The texts that are not plainly the same entry of both vocabularies; nothing where all must be looked at. */
function suspectsOf(old: Folder, now: Folder): Set<string> | undefined {
  const loads = [old, now].map((folder) => loadsOf(folder).shown);
  const added = loads.flatMap((load) => [...load.added.tokens.keys()]);
  // With a vocabulary on one side only, its entries are not news.
  if (!loads.every(({ known }) => known)) return new Set(added);

  const [was, is] = loads.map(({ vocabulary, added: { base } }) =>
    base === vocabulary && vocabulary?.repeatedTexts.length === 0 ? vocabulary : undefined,
  );
  const ownTo = (one: Vocabulary, other: Vocabulary) => one.entriesNotIn(other).map((entry) => one.contentAt(entry));
  return was && is && new Set([...added, ...ownTo(was, is), ...ownTo(is, was)]);
}

export function tokenChanges(old: Folder, now: Folder): TokenChanges {
  const suspects = suspectsOf(old, now);
  const [before, after] = [old, now].map((folder) => searchTokens(folder, '', suspects).slice(0)) as [Entry[], Entry[]];
  const idsOf = (entries: Entry[]) =>
    new Map(entries.flatMap(({ content, id }) => (id === undefined ? [] : [[content, id] as const])));
  const was = idsOf(before);
  const is = idsOf(after);
  const changes: TokenChanges = { added: [], removed: [], renamed: [], moved: [], flags: [] };

  // A free placeholder's name means nothing, so under another ID it is no moved token.
  const persists = (content: string) =>
    was.has(content) &&
    is.has(content) &&
    (was.get(content) === is.get(content) || !isFree(old, content) || !isFree(now, content));
  const arrivals = new Map([...is].filter(([content]) => !persists(content)).map(([content, id]) => [id, content]));

  for (const [content, id] of was) {
    const newId = is.get(content) ?? id;
    const successor = persists(content) ? content : arrivals.get(id);
    if (successor === undefined) changes.removed.push({ content, id });
    else if (successor !== content) {
      changes.renamed.push({ id, old: content, new: successor });
      arrivals.delete(id);
    } else if (newId !== id) changes.moved.push({ content, old: id, new: newId });

    if (successor !== undefined)
      changes.flags.push(...flagChanges(loadsOf(old).shown, loadsOf(now).shown, content, successor));
  }

  const unplaced = (entries: Entry[], other: Folder) =>
    entries
      .filter(({ content, id }) => id === undefined && !loadsOf(other).shown.added.has(content))
      .map(({ content }) => ({ content, id: null }));
  changes.added = [...[...arrivals].map(([id, content]) => ({ content, id })), ...unplaced(after, old)];
  changes.removed = [...changes.removed, ...unplaced(before, now)];
  return changes;
}

function flagChanges(old: LibraryLoad, now: LibraryLoad, content: string, successor: string): TokenChanges['flags'] {
  const before = old.added.tokens.get(content)?.flags;
  const after = now.added.tokens.get(successor)?.flags;
  if (!(before ?? after) || old.python?.maySetFlags(content) || now.python?.maySetFlags(successor)) return [];

  return FLAGS.map((flag) => ({
    content: successor,
    flag,
    old: before?.[flag] ?? false,
    new: after?.[flag] ?? false,
  })).filter((change) => change.old !== change.new);
}

export const areNone = ({ added, removed, renamed, moved, flags }: TokenChanges): boolean =>
  [added, removed, renamed, moved, flags].every((changes) => changes.length === 0);
