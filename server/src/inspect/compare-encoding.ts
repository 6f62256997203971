// Whether two folders give ordinary text the same IDs.
import { firstDifference, ORDINARY_TEXTS } from '../analysis/pipeline/small-encoding';
import { decodedText } from '../analysis/tokens/decoded-text';
import type { TargetName } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import { FLAGS } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { type Recipe, splittingOf } from '../loaders/recipe';
import { TARGET_NAMES, titleOf } from '../loaders/targets';
import { spelledOut } from '../phrases/results';
import { quote } from '../text/wording';
import type { SettingChange } from './compare-settings';

const MOST_WITNESSES = 40;

function recipesOf(old: Folder, now: Folder): { target: TargetName; recipes: [Recipe, Recipe] }[] {
  const targets = TARGET_NAMES.filter((target) => now.configuration.targets.includes(target));
  return targets.flatMap((target) => {
    const [was, is] = [old, now].map((folder) => loadsOf(folder).of(target)?.recipe());
    return was && is && !('unknown' in was) && !('unknown' in is) ? [{ target, recipes: [was, is] }] : [];
  });
}

/** A text that an entry stands for, alone and within a sentence. */
function textsFor(folder: Folder, entry: string): string[] {
  const text = (decodedText(folder, entry) ?? entry).replace(/^##|<\/w>$/g, '');
  return text.includes('\\x') ? [] : [text, `a${text}`];
}

/** A text that gets other IDs, in a sentence. `entries` are those that a change concerns. It probes. */
export function retokenizedText(old: Folder, now: Folder, entries: string[]): string | undefined {
  const texts = [...ORDINARY_TEXTS, ...entries.slice(0, MOST_WITNESSES).flatMap((entry) => textsFor(old, entry))];
  for (const { target, recipes } of recipesOf(old, now)) {
    const found = firstDifference(now, recipes, texts);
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
      recipe.added.map(({ content, id, flags }) => [id, content, ...FLAGS.map((flag) => flags[flag])].join()).sort(),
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
