// Loading a large vocabulary takes seconds. A few short texts need only the entries that could be parts of them.
import { LRUCache } from 'lru-cache';
import type { Folder } from '../../folder/folder';
import type { Encoding } from '../../folder/probes';
import type { Vocabulary } from '../../formats/vocabulary';
import type { LoadedToken } from '../../loaders/added-vocabulary';
import { isPlaced, type PlacedToken } from '../../loaders/added-vocabulary';
import type { Recipe } from '../../loaders/recipe';
import { BYTE_TOKENS } from '../../text/byte-level';
import { zip } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { entriesJson, mergesJson, tokenizerJson } from './tokenizer-json';

/** In characters. Few entries are longer, and only rare texts need them. */
const LONGEST_ENTRY = 24;
/** It has one entry that no text holds, so each word comes back as it reached the model. */
const ECHO = { model: { type: 'Unigram', unk_id: 0 }, vocab: '[["\\uffff\\uffff", 0]]' };

/** The words that the steps before the model make of each text. It probes. */
export function wordsOf(
  folder: Folder,
  steps: Partial<Recipe['steps']>,
  added: LoadedToken[],
  texts: string[],
): Encoding[] | undefined {
  const json = tokenizerJson({ steps: steps as Recipe['steps'], model: ECHO.model, added: () => added }, ECHO.vocab);
  const answer = folder.probe('trial', { json, texts });
  return answer && 'encodings' in answer ? answer.encodings : undefined;
}

export function addedIn({ added }: Recipe, texts: string[]): PlacedToken[] {
  const all = texts.join('\n').toLowerCase();
  return added()
    .filter(isPlaced)
    .filter(({ content }) => all.includes(content.toLowerCase()));
}

function entriesFor({ vocabulary, model }: Recipe, words: string[]): number[] {
  const textOf = (mark: unknown) => (typeof mark === 'string' ? mark : '');
  const prefix = textOf(model.continuing_subword_prefix);
  const suffix = textOf(model.end_of_word_suffix);
  const wanted = new Set([
    model.unk_token,
    vocabulary.contentOf(model.unk_id as number),
    ...(model.byte_fallback ? BYTE_TOKENS : []),
    ...words,
  ]);
  for (const characters of [...new Set(words)].map((word) => [...word])) {
    for (let start = 0; start < characters.length; start++) {
      let part = start > 0 ? prefix : '';
      for (let end = start; end < Math.min(characters.length, start + LONGEST_ENTRY); end++) {
        part += characters[end];
        wanted.add(end === characters.length - 1 ? part + suffix : part);
      }
    }
  }
  return [...wanted]
    .flatMap((content) => (typeof content === 'string' ? (vocabulary.entryOf(content) ?? []) : []))
    .sort((a, b) => a - b);
}

/** The entries that some words can be made of, and the merges among them, as JSON. */
function cutDown(recipe: Recipe, words: string[]) {
  const entries = entriesFor(recipe, words);
  return {
    entries,
    vocab: entriesJson(recipe, entries),
    merges: recipe.model.type === 'BPE' ? mergesJson(recipe, entries) : '',
  };
}

/** Finding the merges takes a pass over all of them, so the result is kept for as long as both tables are. */
const cutDownTables = memoize<[Vocabulary, merges: object], LRUCache<string, ReturnType<typeof cutDown>>>(
  () => new LRUCache({ max: 8 }),
);

function tablesFor(recipe: Recipe, words: string[]): ReturnType<typeof cutDown> {
  const { vocabulary, merges, model } = recipe;
  const isListed = typeof merges === 'object';
  const kept = cutDownTables(vocabulary, isListed ? merges.listed : vocabulary);
  const key = JSON.stringify([words, model, isListed || merges]);
  const tables = kept.get(key) ?? cutDown(recipe, words);
  kept.set(key, tables);
  return tables;
}

export interface SmallEncoding {
  ids: number[];
  tokens: string[];
}

/** What a recipe makes of short texts, without the tokens around them. It probes, and gives nothing if the library fails. */
export function encodeSmall(folder: Folder, recipe: Recipe, texts: string[]): SmallEncoding[] | undefined {
  const { normalizer, pre_tokenizer } = recipe.steps;
  const steps = { normalizer, pre_tokenizer };
  const added = addedIn(recipe, texts);
  const { vocabulary, model } = recipe;
  const words = wordsOf(folder, steps, added, texts)?.flatMap(({ tokens }) => tokens);
  if (!words) return undefined;

  const { entries, ...tables } = tablesFor(recipe, words);
  const unknown = typeof model.unk_id === 'number' ? { unk_id: entries.indexOf(model.unk_id) } : {};
  const json = tokenizerJson(
    { steps: steps as Recipe['steps'], model: { ...model, ...unknown, dropout: null }, added: () => added },
    tables.vocab,
    tables.merges,
  );
  const answer = folder.probe('trial', { json, texts });
  const appended = added
    .filter(({ content }) => !entries.includes(vocabulary.entryOf(content) ?? -1))
    .sort((a, b) => a.id - b.id);
  const realIds = [...entries.map((entry) => vocabulary.idAt(entry)), ...appended.map(({ id }) => id)];
  return answer && 'encodings' in answer
    ? answer.encodings.map(({ ids, tokens }) => ({ ids: ids.flatMap((id) => realIds[id] ?? []), tokens }))
    : undefined;
}

/** Texts on which pipelines tend to differ, the plainest first. Every training set has such. */
export const PROSE_AND_CODE = [
  'Hello world',
  'a b',
  "It's 12345.",
  "I'M here (in 2024).\nSo-so.",
  'def f(x):\n    return x.y_z\n\n',
  'é',
  'École café',
  '你好，世界',
];

export const ORDINARY_TEXTS = [...PROSE_AND_CODE, ' Hello', 'one  two\n\n', '    return x', 'ﬁne 👍'];

export interface Difference {
  text: string;
  sides: [SmallEncoding, SmallEncoding];
}

/** The first of the texts that two recipes give different IDs. It probes. */
export function firstDifference(folder: Folder, recipes: [Recipe, Recipe], texts: string[]): Difference | undefined {
  const [old, now] = recipes.map((recipe) => encodeSmall(folder, recipe, texts));
  if (!old || !now) return undefined;
  return zip(texts, zip(old, now))
    .map(([text, sides]) => ({ text, sides }))
    .find(({ sides }) => sides[0].ids.join() !== sides[1].ids.join());
}
