import { groupKey } from '../analysis/placeholders/families';
import { flagPlace } from '../analysis/tokens/flags';
import { flagEdits } from '../edits/flags';
import { entriesByContent } from '../folder/table-index';
import { type Flags, FLAGS, type TokenTable, withDefaults } from '../formats/mention';
import { type JsonObject } from '../syntax/json/nodes';
import { groupBy, hasItems, isDefined } from '../text/collections';
import { memoize } from '../text/keeping';
import { likewise, list, quote } from '../text/wording';
import type { Rule } from './rule';

const NO_FLAGS = {};

/** Entries that are spelled alike share their flags, so thousands of them make a few pairs. */
const differingFlags = memoize((inConfig: Partial<Flags>, inTokenizer: Partial<Flags>) =>
  FLAGS.filter((flag) => inTokenizer[flag] === !withDefaults(inConfig)[flag]),
);

const differences = memoize((tokenizer: TokenTable, config: TokenTable) => {
  const byContent = entriesByContent(tokenizer);
  return config.entries
    .map((entry) => {
      const other = byContent.get(entry.content)?.at(-1);
      const differing = differingFlags(entry.flags ?? NO_FLAGS, other?.flags ?? NO_FLAGS);
      return other && hasItems(differing) ? { entry, other, differing } : undefined;
    })
    .filter(isDefined);
});

export const flagConflict: Rule = {
  name: 'flag-conflict',
  severity: 'warning',
  when: '`tokenizer.json` and `added_tokens_decoder` disagree on a flag.',
  fixes: 'Take either.',
  check(folder) {
    const tokenizer = folder.facts('tokenizer');
    const config = folder.facts('tokenizerConfig');
    if (!tokenizer?.whole || !config?.whole || !tokenizer.table || !config.table) return [];
    const misspelt = new Set<JsonObject | undefined>(config.keyProblems.map(({ object }) => object));
    const conflicts = differences(tokenizer.table, config.table).filter(({ entry }) => !misspelt.has(entry.object));
    return [
      ...groupBy(
        conflicts,
        ({ entry, differing }) => `${differing.join()} ${groupKey(folder, entry.content)}`,
      ).values(),
    ].map((group) => {
      const [{ entry, other, differing }] = group;
      const values = (side: typeof entry) =>
        list(
          differing.map((flag) => `${flag}: ${withDefaults(side.flags)[flag]}`),
          5,
        );
      const take = (side: 'entry' | 'other') => ({
        title: `Take ${values(group[0][side])} from ${group[0][side].file}`,
        plan: () => ({
          edits: group.flatMap((conflict) =>
            flagEdits(folder, conflict.entry.content, withDefaults(conflict[side].flags)),
          ),
        }),
      });
      return {
        at: flagPlace(entry, differing[0]),
        token: entry.content,
        message: `${quote(entry.content)} has ${values(entry)} in ${entry.file} but ${values(other)} in ${other.file}. transformers follows the first, and servers that use the tokenizers library the second.${likewise(group.length - 1, 'token')} Make them agree.`,
        related: [{ at: flagPlace(other, differing[0]), message: `Here it has ${values(other)}.`, sameFault: true }],
        fixes: [take('entry'), take('other')],
      };
    });
  },
};
