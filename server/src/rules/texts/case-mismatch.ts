import { setSettings } from '../../edits/settings';
import { stepsOf, stepType } from '../../formats/pipeline/sections';
import type { Vocabulary } from '../../formats/vocabulary';
import { loadsOf } from '../../loaders/loads';
import { lowercases } from '../../loaders/recipe';
import { nameTargets } from '../../loaders/targets';
import { tokenizersLibrary } from '../../loaders/tokenizers/library';
import { booleanOf, get } from '../../syntax/json/nodes';
import { hasItems } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { place } from '../../text/span';
import { quote } from '../../text/wording';
import { type Rule, severityFor } from '../rule';
import { classPlace } from '../support/reporting';

const SAMPLED_ENTRIES = 2000;
/** A vocabulary that was trained on lowercased text has next to none. */
const CASED_SHARE = 0.02;

/** A word of the vocabulary with a capital, if it has many. */
const casedWord = memoize((vocabulary: Vocabulary): string | undefined => {
  const { count: total } = vocabulary.entries;
  const sampled = Math.min(total, SAMPLED_ENTRIES);
  const entries = Array.from({ length: sampled }, (_, index) =>
    vocabulary.contentAt(Math.floor((index * total) / sampled)),
  );
  const cased = entries.filter((entry) => /^[▁Ġ]?[A-Z][a-z]+$/.test(entry));
  return cased.length >= CASED_SHARE * sampled ? cased[0]?.replace(/^[▁Ġ]/, '') : undefined;
});

export const caseMismatch: Rule = {
  name: 'case-mismatch',
  severity: 'warning',
  when: 'A vocabulary with capitals is given lowercased text, or `do_lower_case` makes transformers contradict `tokenizer.json`.',
  fixes: 'Set `do_lower_case`.',
  check(folder) {
    const loads = loadsOf(folder).recipes.map((load) => ({ ...load, isLower: lowercases(load.recipe) }));
    const file = loads.find(({ target }) => target === tokenizersLibrary.name);
    const word =
      hasItems(loads) && loads.some(({ isLower }) => isLower) ? casedWord(loads[0].recipe.vocabulary) : undefined;
    const isRight = word === undefined ? file?.isLower : false;
    const harmed = loads
      .filter(({ isLower }) => isRight !== undefined && isLower !== isRight)
      .map(({ target }) => target);
    if (harmed.length === 0) return [];

    const setting = folder.setting('tokenizerConfig', 'do_lower_case');
    const lowering = harmed.includes(tokenizersLibrary.name)
      ? stepsOf(folder.facts('tokenizer')?.root, 'normalizer').find(
          (node) => stepType(node) === 'Lowercase' || booleanOf(get(node, 'lowercase')),
        )
      : undefined;
    const at =
      lowering && file
        ? place(file.recipe.source.name, get(lowering, 'lowercase') ?? get(lowering, 'type') ?? lowering)
        : setting
          ? place(folder.configName, setting)
          : classPlace(folder);
    const cause = lowering
      ? 'This step is on'
      : setting
        ? `do_lower_case is ${!isRight}`
        : `do_lower_case is not set, and the class takes it for ${!isRight}`;
    const effect =
      word === undefined
        ? `${isRight ? 'keeps capitals' : 'lowercases text'}, and tokenizer.json ${isRight ? 'lowercases them' : 'does not'}`
        : `lowercases text, and never uses entries such as ${quote(word)}`;
    const title = `Set do_lower_case to ${isRight}`;
    const isSettable = !lowering && loadsOf(folder).main.python.settings?.has('do_lower_case') !== false;
    return [
      {
        at,
        severity: severityFor(folder, harmed, 'warning'),
        message: `${cause}, so the tokenizer ${effect}, in ${nameTargets(harmed)}. ${lowering ? 'Turn it off, unless the model was trained so' : title}.`,
        fixes: isSettable
          ? [{ title, plan: () => ({ edits: setSettings(folder, folder.configName, [['do_lower_case', isRight]]) }) }]
          : [],
      },
    ];
  },
};
