// Whether two folders give ordinary text the same IDs.
import { sampleChat } from '../analysis/chat/sample-chat';
import { firstDifference, ORDINARY_TEXTS } from '../analysis/pipeline/small-encoding';
import { isFree } from '../analysis/placeholders/families';
import { looksLikePlaceholder } from '../analysis/placeholders/placeholder-names';
import { decodedText } from '../analysis/tokens/decoded-text';
import { longerWord } from '../analysis/tokens/token-list';
import type { TargetName } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import { FLAGS } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { type Recipe, splittingOf, stepsIn } from '../loaders/recipe';
import { TARGET_NAMES, titleOf } from '../loaders/targets';
import { spelledOut } from '../phrases/results';
import { isDelimited } from '../text/token-shape';
import { quote } from '../text/wording';
import type { SettingChange } from './compare-settings';
import type { TokenChanges } from './compare-tokens';

const MOST_WITNESSES = 40;
/** Each costs a search of the vocabulary. */
const MOST_WORDS = 8;

function recipesOf(old: Folder, now: Folder): { target: TargetName; recipes: [Recipe, Recipe] }[] {
  const targets = TARGET_NAMES.filter((target) => now.configuration.targets.includes(target));
  return targets.flatMap((target) => {
    const [was, is] = [old, now].map((folder) => loadsOf(folder).of(target)?.recipe());
    return was && is && !('unknown' in was) && !('unknown' in is) ? [{ target, recipes: [was, is] }] : [];
  });
}

/** A text that an entry stands for, alone and within a word. */
function textsFor(folder: Folder, entry: string): string[] {
  const text = (decodedText(folder, entry) ?? entry).replace(/^##|<\/w>$/g, '');
  return text.includes('\\x') ? [] : [text, `a${text}`];
}

/** An added word is matched inside longer words too, and leaves the space before it behind. */
function textsWithWord(old: Folder, word: string): string[] {
  const longer = longerWord(old, word);
  return [...(longer ? [`The${longer}`] : []), `The ${word} is`, word];
}

/** Texts made from what has changed. A marker that is new, or renamed, is in no ordinary text. */
function witnessesOf(old: Folder, now: Folder, changes: TokenChanges, entries: string[]): string[] {
  const { added, removed, renamed, flags } = changes;
  const isAdded = (folder: Folder, content: string) => loadsOf(folder).shown.added.tokens.has(content);
  const isWord = (content: string) => !isDelimited(content) && !looksLikePlaceholder(content, now.configuration);
  const gone = [...removed.map(({ content }) => content), ...renamed.map((change) => change.old)];
  const come = [...added.map(({ content }) => content), ...renamed.map((change) => change.new)];
  const promoted = [...loadsOf(now).shown.added.tokens.keys()].filter((content) => !isAdded(old, content));
  const words = new Set([...promoted, ...gone.filter((content) => isAdded(old, content))].filter(isWord));
  const changedEntries = [
    ...entries,
    ...gone.filter((content) => !isAdded(old, content)),
    ...come.filter((content) => !isAdded(now, content)),
  ];
  const chat = sampleChat(old)?.text;
  const someOf = <T>(items: Iterable<T>) => [...items].slice(0, MOST_WITNESSES);
  return [
    ...[...words].slice(0, MOST_WORDS).flatMap((word) => textsWithWord(old, word)),
    ...someOf(changedEntries).flatMap((entry) => textsFor(old, entry)),
    ...someOf(flags.filter(({ content }) => !isFree(now, content) && !come.includes(content))).flatMap(
      ({ content }) => [`Hi ${content}\nand`, `Hi${content}and`],
    ),
    ...(chat !== undefined && chat === sampleChat(now)?.text ? [chat] : []),
  ];
}

/** The words in the patterns that only one side replaces or splits at, each in a sentence. */
function textsOfPatterns(recipes: [Recipe, Recipe]): string[] {
  const [was = [], is = []] = recipes.map((recipe) =>
    [...stepsIn(recipe, 'normalizer'), ...stepsIn(recipe, 'pre_tokenizer')].map((step) => JSON.stringify(step)),
  );
  const changed = [...was, ...is].filter((step) => was.includes(step) !== is.includes(step));
  const words = changed.flatMap((step) => {
    const { String: text, Regex: expression = '' } =
      (JSON.parse(step) as { pattern?: Record<string, string> }).pattern ?? {};
    return text ?? expression.replace(/\\(p\{\w+\}|\w)/g, ' ').match(/[\p{L}\d]{2,}/gu) ?? [];
  });
  return words.slice(0, MOST_WITNESSES).map((word) => `The ${word} is`);
}

/** Whether the steps that split a text are shown to be the same. Trying texts can only show that they are not. */
export function splitAlike(old: Folder, now: Folder, settings: SettingChange[]): boolean {
  const compared = recipesOf(old, now);
  if (settings.some(({ area }) => area === 'merges')) return false;
  return compared.length > 0
    ? compared.every(({ recipes: [was, is] }) => splittingOf(was) === splittingOf(is))
    : settings.every(({ area, name }) => area !== 'pipeline' || name === 'decoder');
}

/** A text that gets other IDs, in a sentence. `entries` are those that a change of the merges concerns. It probes. */
export function retokenizedText(
  old: Folder,
  now: Folder,
  changes: TokenChanges,
  entries: string[],
): string | undefined {
  const texts = [...ORDINARY_TEXTS, ...witnessesOf(old, now, changes, entries)];
  for (const { target, recipes } of recipesOf(old, now)) {
    const found = firstDifference(now, recipes, [...texts, ...textsOfPatterns(recipes)]);
    if (found)
      return `In ${titleOf(target)}, ${quote(found.text)} was ${spelledOut(found.sides[0])} and is ${spelledOut(found.sides[1])}.`;
    const [was, is] = recipes.map(({ wrappingIds: [before, after] }) => [...before, '…', ...after].join(' '));
    if (was !== is) return `In ${titleOf(target)}, every text was ${was} and is ${is}.`;
  }
  return undefined;
}

/** What a loader would do differently, though no setting that we compare shows it. */
export function hiddenChanges(old: Folder, now: Folder): SettingChange[] {
  const outline = (recipe: Recipe) =>
    JSON.stringify([
      splittingOf(recipe),
      recipe.wrappingIds,
      recipe
        .added()
        .map(({ content, id, flags }) => [id, content, ...FLAGS.map((flag) => flags[flag])].join())
        .sort(),
    ]);
  return recipesOf(old, now)
    .filter(({ recipes: [was, is] }) => outline(was) !== outline(is))
    .map(({ target }) => ({
      area: 'pipeline',
      name: `the steps or added tokens in ${titleOf(target)}`,
      old: 'as before',
      new: 'changed',
    }));
}
