import { vocabularyOf } from '../analysis/tokens/ids';
import { writableVocabularies } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import { FILE } from '../formats/file-kinds';
import { type Declaration, type Flags, FLAGS, type Mention, type TokenTable } from '../formats/mention';
import type { Vocabulary } from '../formats/vocabulary';
import { membersOf } from '../syntax/json/nodes';
import { entriesOf, insertEntries, Layout, layoutOf, removeSpans, reorderEntries } from '../syntax/json/splices';
import { firstIndex, groupBy, itemAt, present } from '../text/collections';
import { type Edit, inFile } from '../text/span';
import { Refusal } from './plan';
import { removeFrom, setSettings } from './settings';

export interface NewToken {
  content: string;
  id: number;
  flags: Flags;
}

export const MARKER_FLAGS: Flags = {
  single_word: false,
  lstrip: false,
  rstrip: false,
  normalized: false,
  special: true,
};

/** Declares tokens in every table that should have them and does not. */
export function declareTokens(folder: Folder, tokens: NewToken[]): Edit[] {
  const vocabulary = vocabularyOf(folder);
  const { tables } = folder;
  if (tables.length === 0)
    return setSettings(
      folder,
      FILE.addedTokens,
      tokens.map(({ content, id }) => [content, id]),
    );
  // added_tokens.json lists only what the vocabulary lacks, unless it is the only table.
  const belongs = (table: TokenTable, { id }: NewToken) =>
    table.kind !== 'added' || tables.length === 1 || id > (vocabulary?.highestId ?? -1);
  return tables.flatMap((table) =>
    insertInto(
      folder,
      table,
      tokens.filter((token) => belongs(table, token)),
    ),
  );
}

export function insertInto(folder: Folder, table: TokenTable, tokens: NewToken[]): Edit[] {
  const text = folder.textOf(table.file);
  const layout = layoutOf(text, table.container);
  const { entries } = table;
  const ascends = <T>(key: (entry: Declaration) => T) =>
    entries.every((entry, index) => index === 0 || key(itemAt(entries, index - 1)) <= key(entry));
  const byText = table.kind === 'added' && !ascends(({ id }) => id) && ascends(({ content }) => content);
  const precedes = (a: NewToken, b: NewToken | Declaration) => (byText ? a.content < b.content : a.id < b.id);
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
          ? layout.member(token.content, token.id)
          : table.kind === 'config'
            ? layout.member(String(token.id), object)
            : layout.value(object);
      return {
        index: sorted ? firstIndex(entries.length, (index) => precedes(token, itemAt(entries, index))) : entries.length,
        text: entry,
      };
    });
  return inFile(table.file, insertEntries(text, table.container, additions));
}

/** Puts tokens into holes of the base vocabulary, each after the entry with the nearest lower ID. */
export function fillVocabulary(folder: Folder, tokens: Pick<NewToken, 'content' | 'id'>[]): Edit[] {
  const below = (vocabulary: Vocabulary, id: number) => {
    while (id > 0 && vocabulary.contentOf(id) === undefined) id--;
    return vocabulary.contentOf(id) ?? vocabulary.contentAt(0);
  };
  return writableVocabularies(folder).flatMap((vocabulary) => {
    const missing = tokens.filter(({ id }) => id < vocabulary.highestId && vocabulary.contentOf(id) === undefined);
    return [...groupBy(missing, ({ id }) => below(vocabulary, id))].map(([content, group]) => {
      const { entry } = present(vocabulary.declarationOf(content));
      const layout = new Layout(folder.textOf(vocabulary.file), vocabulary.span, entry);
      const text = group.map((token) => `,${layout.lead}${layout.member(token.content, token.id)}`).join('');
      return { file: vocabulary.file, start: entry.end, end: entry.end, text };
    });
  });
}

/** Takes entries out of their tables, lists or vocabularies. */
export function removeMentions(folder: Folder, mentions: Mention[]): Edit[] {
  return [...groupBy(mentions, ({ file, kind, key }) => `${file}\n${kind}\n${key}`).values()].flatMap((group) => {
    const { file, kind, key } = group[0];
    const { facts, text } = present(folder.textFile(file));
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
  const ordered = table.entries.toSorted((a, b) => a.id - b.id).map(({ entry }) => entry);
  return inFile(table.file, reorderEntries(folder.textOf(table.file), entriesOf(table.container), ordered));
}
