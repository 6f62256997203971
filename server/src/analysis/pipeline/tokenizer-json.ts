// Writes a recipe as a tokenizer.json, for the library to load.
import { Folder } from '../../folder/folder';
import type { WholeTokenizer } from '../../folder/probes';
import { TextFile } from '../../formats/text-file';
import { isPlaced } from '../../loaders/added-vocabulary';
import type { LibraryLoad } from '../../loaders/library-load';
import type { NoRecipe, Recipe } from '../../loaders/recipe';
import { memoize } from '../../text/keeping';
import type { Span } from '../../text/span';
import type { TextBuffer } from '../../text/text-buffer';

function mergesOfPieces({ vocabulary, merges, scoreOf }: Recipe, entries: number[]): string[][] {
  const all = entries.flatMap((entry) => {
    const characters = [...vocabulary.contentAt(entry)];
    const splits = characters.slice(1).flatMap((_, index) => {
      const parts = [characters.slice(0, index + 1).join(''), characters.slice(index + 1).join('')];
      const [left, right] = parts.map((part) => vocabulary.idOf(part));
      const key = {
        rank: merges === 'by-id' ? entry : scoreOf(entry),
        before: index + 1,
        after: characters.length - index - 1,
      };
      return left === undefined || right === undefined ? [] : [{ parts, left, key }];
    });
    return splits.sort((a, b) => a.left - b.left);
  });
  const direction = merges === 'by-id' ? 1 : -1;
  return all
    .sort(({ key: a }, { key: b }) => direction * (a.rank - b.rank || a.before - b.before || a.after - b.after))
    .map(({ parts }) => parts);
}

/** The vocabulary of these entries, numbered from 0. */
export function entriesJson({ model, vocabulary, scoreOf }: Recipe, positions: number[], more: string[] = []): string {
  const entries = [
    ...positions.map((entry) => [vocabulary.contentAt(entry), model.type === 'Unigram' ? scoreOf(entry) : 0] as const),
    ...more.map((content) => [content, 0] as const),
  ];
  return model.type === 'Unigram'
    ? JSON.stringify(entries)
    : `{${entries.map(([content], id) => `${JSON.stringify(content)}:${id}`).join()}}`;
}

/** The merges among these entries of the vocabulary. */
export function mergesJson(recipe: Recipe, entries: number[]): string {
  const { merges, vocabulary } = recipe;
  if (typeof merges !== 'object') return JSON.stringify(merges ? mergesOfPieces(recipe, entries) : []);
  return JSON.stringify(merges.listed.among(entries.map((entry) => vocabulary.contentAt(entry))));
}

type Steps = Pick<Recipe, 'steps' | 'model' | 'added'>;

/** The file in parts, so that large tables need not become strings. */
function partsOf<Table>({ steps, model, added }: Steps, vocab: Table, merges: Table): (string | Table)[] {
  const tokens = added()
    .filter(isPlaced)
    .sort((a, b) => a.id - b.id);
  const head = JSON.stringify({
    ...steps,
    added_tokens: tokens.map(({ id, content, flags }) => ({ id, content, ...flags })),
    model,
  });
  return [
    head.slice(0, -'}}'.length),
    ',"vocab":',
    vocab,
    ...(model.type === 'BPE' ? [',"merges":', merges] : []),
    '}}',
  ];
}

export const tokenizerJson = (steps: Steps, vocab: string, merges = '[]'): string =>
  partsOf(steps, vocab, merges).join('');

let identities = 0;
const identityOf = memoize<[object], number>(() => ++identities);

/** The whole of a recipe. Its tables are written only if the library has not loaded them yet. */
const wholeTokenizer = memoize((recipe: Recipe): WholeTokenizer => {
  const { source, vocabulary, merges, moreEntries } = recipe;
  const entries = () => Array.from({ length: vocabulary.entries.count }, (_, entry) => entry);
  const json = () => {
    const isJson = source instanceof TextFile && source.isJson;
    const inSource = typeof merges === 'object' && merges.listed.file === source.name ? merges : undefined;
    // A class that rebuilds takes merges of mixed forms, which the library refuses.
    const listed = inSource?.listed.check(vocabulary).otherForm.length ? undefined : inSource;
    const bytesOf = ({ bytes }: TextBuffer, { start, end }: Span) => bytes.subarray(start, end);
    return partsOf(
      recipe,
      isJson ? bytesOf(source.text, vocabulary.span) : entriesJson(recipe, entries(), moreEntries),
      listed
        ? bytesOf(listed.text, listed.listed.span)
        : recipe.model.type === 'BPE'
          ? mergesJson(recipe, entries())
          : '',
    );
  };
  return {
    key: `${identityOf(source)} ${typeof merges === 'object' ? identityOf(merges.listed) : merges} ${moreEntries.length} ${tokenizerJson(recipe, '')}`,
    json,
  };
});

const fileAsTokenizer = (file: TextFile): WholeTokenizer => ({
  key: String(identityOf(file)),
  json: () => [file.text.bytes],
});

/** What to hand to the library to encode as a target does, or why we cannot know. */
export function tokenizerFor(folder: Folder, load: LibraryLoad | undefined): WholeTokenizer | NoRecipe {
  if (folder.subject.kind === 'gguf') return { unknown: "we do not run llama.cpp's tokenizer. Use the model's folder" };
  const file = folder.ofKind('tokenizer');
  if (!load?.python) return file ? fileAsTokenizer(file) : { unknown: 'the folder has no tokenizer.json' };
  const recipe = load.recipe();
  return 'unknown' in recipe ? recipe : wholeTokenizer(recipe);
}

const doubtfulTokens = memoize(({ python, recipe }: LibraryLoad): string[] => {
  const built = recipe();
  if (!python || 'unknown' in built) return [];
  return built
    .added()
    .flatMap(({ content, id }) => (id === undefined || python.mayMatchOtherwise(content) ? content : []));
});

/** A token in this text that the target's class may match in a way of its own. */
export const doubtfulIn = (load: LibraryLoad, text: string): string | undefined =>
  doubtfulTokens(load).find((content) => text.includes(content));
