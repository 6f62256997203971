import { vocabularyOf } from '../analysis/tokens/ids';
import { writableVocabularies } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import { FILE } from '../formats/file-kinds';
import { type Declaration, FLAGS, type Mention, type TableToken, type TokenTable } from '../formats/mention';
import type { Vocabulary } from '../formats/vocabulary';
import { membersOf } from '../syntax/json/nodes';
import { entriesOf, insertEntries, removeSpans, reorderEntries, Spacing, spacingOf } from '../syntax/json/splices';
import { firstReaching, groupBy, neighbours, uniqueBy } from '../text/collections';
import { type Edit, inFile } from '../text/span';
import { Refusal } from './plan';
import { removeFrom, setSettings } from './settings';

/** Declares tokens in every table that should have them and does not. */
export function declareTokens(folder: Folder, tokens: TableToken[]): Edit[] {
  const { tables } = folder;
  if (tables.length === 0)
    return setSettings(
      folder,
      FILE.addedTokens,
      tokens.map(({ content, id }) => [content, id]),
    );
  return tables.flatMap((table) =>
    insertInto(
      folder,
      table,
      tokens.filter((token) => belongsIn(folder, table, token)),
    ),
  );
}

/** added_tokens.json lists only what the vocabulary lacks, unless it is the only table. */
export const belongsIn = (folder: Folder, { kind }: TokenTable, { id }: TableToken): boolean =>
  kind !== 'added' || folder.tables.length === 1 || id > (vocabularyOf(folder)?.highestId ?? -1);

export function insertInto(folder: Folder, table: TokenTable, tokens: TableToken[]): Edit[] {
  const text = folder.textOf(table.file);
  const spacing = spacingOf(text, table.container);
  const entries = uniqueBy(table.entries, ({ entry }) => entry);
  const ascends = <T>(key: (entry: Declaration) => T) =>
    neighbours(entries).every(([earlier, later]) => key(earlier) <= key(later));
  const byText = table.kind === 'added' && !ascends(({ id }) => id) && ascends(({ content }) => content);
  const precedes = (a: TableToken, b: TableToken | Declaration) => (byText ? a.content < b.content : a.id < b.id);
  const sorted = byText || ascends(({ id }) => id);
  const usual = table.kind === 'tokenizer' ? ['id', 'content', ...FLAGS] : ['content', ...FLAGS.toSorted()];
  const keys = [
    ...new Set([
      ...membersOf(entries.at(-1)?.object)
        .map(({ key }) => key.value)
        .filter((key) => usual.includes(key)),
      ...usual,
    ]),
  ];

  const additions = tokens
    .toSorted((a, b) => (precedes(a, b) ? -1 : 1))
    .map((token) => {
      const fields: Record<string, unknown> = { ...token.flags, id: token.id, content: token.content };
      const object = Object.fromEntries(keys.map((key) => [key, fields[key]]));
      const entry =
        table.kind === 'added'
          ? spacing.member(token.content, token.id)
          : table.kind === 'config'
            ? spacing.member(String(token.id), object)
            : spacing.value(object);
      return {
        index: sorted ? firstReaching(entries, (other) => precedes(token, other)) : entries.length,
        text: entry,
      };
    });
  return inFile(table.file, insertEntries(text, table.container, additions));
}

/** Puts tokens into holes of the base vocabulary, each after the entry with the nearest lower ID. */
export function fillVocabulary(folder: Folder, tokens: Pick<TableToken, 'content' | 'id'>[]): Edit[] {
  const below = (vocabulary: Vocabulary, id: number) => {
    while (id > 0 && !vocabulary.hasId(id)) id--;
    return Math.max(0, vocabulary.entryWithId(id));
  };
  return writableVocabularies(folder).flatMap((vocabulary) => {
    const missing = tokens.filter(({ id }) => id < vocabulary.highestId && vocabulary.contentOf(id) === undefined);
    return [...groupBy(missing, ({ id }) => below(vocabulary, id))].map(([position, group]) => {
      const { entry } = vocabulary.declarationAt(position);
      const spacing = new Spacing(folder.textOf(vocabulary.file), vocabulary.span, entry);
      const text = group.map((token) => `,${spacing.lead}${spacing.member(token.content, token.id)}`).join('');
      return { file: vocabulary.file, start: entry.end, end: entry.end, text };
    });
  });
}

/** Takes entries out of their tables, lists or vocabularies. */
export function removeMentions(folder: Folder, mentions: Mention[]): Edit[] {
  return [...groupBy(mentions, ({ file, kind, key }) => `${file}\n${kind}\n${key}`).values()].flatMap((group) => {
    const { file, kind, key } = group[0];
    const facts = folder.factsOf(file);
    const text = folder.textOf(file);
    if (kind === 'vocabulary') {
      if (facts.vocabulary?.format !== 'json') throw new Refusal('Removing this entry would move every later one.');
      return inFile(
        file,
        removeSpans(
          text,
          group.map(({ entry }) => entry),
        ),
      );
    }
    const container = kind === 'list' ? facts.specials.get(key ?? '')?.member.value : facts.table?.container;
    return container?.type === 'array' || container?.type === 'object'
      ? removeFrom(
          file,
          container,
          group.map(({ entry }) => entry),
        )
      : [];
  });
}

export function sortById(folder: Folder, table: TokenTable): Edit[] {
  if (!table.complete) throw new Refusal(`${table.label} has an entry without an ID. Mend it first.`);
  const ordered = [...new Set(table.entries.toSorted((a, b) => a.id - b.id).map(({ entry }) => entry))];
  return inFile(table.file, reorderEntries(folder.textOf(table.file), entriesOf(table.container), ordered));
}
