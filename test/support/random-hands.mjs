// What people do by hand to one table of a sound folder, on any of its lines.
import { ADDED_TOKENS, FLAGS, textOf, TOKENIZER, TOKENIZER_CONFIG } from './fixtures.mjs';

const member = (key, value) => `${JSON.stringify(key)}: ${JSON.stringify(value, null, 2)}`;
const indented = (lines, depth) => lines.join(',\n').replace(/^/gm, '  '.repeat(depth));
const HOLE = '"ENTRIES"';

/** How each table is read as `{content, id}` in the file's order, and written back. It may then repeat itself. */
const TABLES = {
  [TOKENIZER]: {
    read: ({ added_tokens }) => added_tokens.map(({ content, id }) => ({ content, id })),
    write: (value, entries) =>
      textOf({ ...value, added_tokens: entries.map(({ content, id }) => ({ id, content, ...FLAGS })) }),
  },
  [TOKENIZER_CONFIG]: {
    read: (value) =>
      Object.entries(value.added_tokens_decoder ?? {}).map(([id, { content }]) => ({ content, id: +id })),
    write(value, entries) {
      const lines = entries.map(({ content, id }) => member(String(id), { content, ...FLAGS }));
      return textOf({ ...value, added_tokens_decoder: 'ENTRIES' }).replace(HOLE, () => `{\n${indented(lines, 2)}\n  }`);
    },
  },
  [ADDED_TOKENS]: {
    read: (value) => Object.entries(value).map(([content, id]) => ({ content, id })),
    write: (_, entries) =>
      `{\n${indented(
        entries.map(({ content, id }) => member(content, id)),
        1,
      )}\n}\n`,
  },
};

export const entriesIn = (files, file) => (file in files ? TABLES[file].read(JSON.parse(files[file])) : []);

export const tablesIn = (files) => Object.keys(TABLES).filter((file) => entriesIn(files, file).length > 0);

export const withEntries = (files, file, entries) => ({
  ...files,
  [file]: TABLES[file].write(JSON.parse(files[file]), entries),
});

function digitTypo(id, random) {
  const digits = [...String(id)];
  digits[1 + random.below(digits.length - 1)] = random.below(10);
  return Number(digits.join(''));
}

const TOOL = '<|tool|>';
const THINK = '<|think|>';

/**
 * Each gives the table's new entries, or nothing where it does not fit the line. `at` is a line, `size` a small number,
 * and `isFree` tells placeholders. `given` holds the IDs that the hand gave to named tokens.
 */
export const HANDS = {
  'a mistyped ID'(entries, { at, random }) {
    const typed = { ...entries[at], id: digitTypo(entries[at].id, random) };
    return typed.id !== entries[at].id && { entries: entries.with(at, typed), given: [typed], isTypo: true };
  },
  'a name typed beside a placeholder, with its ID'(entries, { at, isFree, random }) {
    const typed = { content: TOOL, id: entries[at].id };
    return isFree(entries[at]) && { entries: entries.toSpliced(at + random.below(2), 0, typed), given: [typed] };
  },
  "a name typed on any line, with a placeholder's ID"(entries, { at, isFree, random }) {
    const typed = { content: TOOL, id: entries[at].id };
    const line = random.pick([0, entries.length, random.below(entries.length)]);
    return isFree(entries[at]) && { entries: entries.toSpliced(line, 0, typed), given: [typed] };
  },
  "a name typed beside a named token, with that one's ID"(entries, { at, isFree, random }) {
    const typed = { content: TOOL, id: entries[at].id };
    return !isFree(entries[at]) && { entries: entries.toSpliced(at + random.below(2), 0, typed), fresh: [TOOL] };
  },
  'two names on one placeholder'(entries, { at, isFree }) {
    const typed = [TOOL, THINK].map((content) => ({ content, id: entries[at].id }));
    return isFree(entries[at]) && { entries: entries.toSpliced(at, 1, ...typed), given: [typed[0]], fresh: [THINK] };
  },
  'deleted lines': (entries, { at, size }) => ({
    entries: entries.toSpliced(at, size),
    deleted: entries.slice(at, at + size),
  }),
  'pasted lines': (entries, { at, size, random }) => ({
    entries: entries.toSpliced(
      random.pick([at + size, entries.length, random.below(entries.length)]),
      0,
      ...entries.slice(at, at + size),
    ),
  }),
  'moved lines'(entries, { at, size, random }) {
    const rest = entries.toSpliced(at, size);
    return { entries: rest.toSpliced(random.below(rest.length + 1), 0, ...entries.slice(at, at + size)) };
  },
};

/** One of these, on a line of a table. Nothing where it does not fit. */
export function handsWork({ files, isPlaceholder }, kind, file, at, random) {
  const isFree = ({ content }) => isPlaceholder(content);
  const work = HANDS[kind](entriesIn(files, file), { at, size: 1 + random.below(4), isFree, random });
  return work && { given: [], fresh: [], deleted: [], ...work, files: withEntries(files, file, work.entries) };
}
