import { familyOf, groupKey } from '../analysis/placeholders/families';
import { duplicatesOf } from '../analysis/tokens/duplicates';
import { idPlaceOf } from '../analysis/tokens/mentions';
import { renumberIds } from '../edits/renumber';
import { apartIfIgnored } from '../folder/configuration';
import { groupBy, uniqueBy } from '../text/collections';
import { likewise, quote } from '../text/wording';
import type { Rule } from './rule';
import { alsoAt } from './support/reporting';

export const duplicateId: Rule = {
  name: 'duplicate-id',
  severity: 'error',
  when: 'One ID stands twice in a table.',
  fixes: 'Write the ID that was meant; renumber placeholder IDs, if no named token would move.',
  symptom: 'repeated-id',
  check(folder) {
    const { ids, more } = duplicatesOf(folder);
    const groups = groupBy(ids, ({ again }) =>
      again.kind === 'vocabulary'
        ? apartIfIgnored(folder.configuration, again.content)
        : groupKey(folder, again.content),
    );
    return [...groups.values()].map((group) => {
      const [{ label, first, again }] = group;
      const inVocabulary = again.kind === 'vocabulary';
      const family = familyOf(folder, again.content) ?? familyOf(folder, first.content);
      const effect = inVocabulary
        ? 'They share one row of weights, and decoding picks either'
        : 'Loaders drop one of the two, or give it another ID';
      const others = uniqueBy(group, (duplicate) => duplicate.again.id).length - 1 + (inVocabulary ? more.ids : 0);
      const at = idPlaceOf(again);
      return {
        at,
        token: again.content,
        others: group.flatMap((duplicate) => [duplicate.first.content, duplicate.again.content]),
        message: `ID ${again.id} is given to both ${quote(first.content)} and ${quote(again.content)} in ${label}. ${effect}.${likewise(others, 'ID')} Give each token its own ID.`,
        related: [
          { at: idPlaceOf(first), message: `${quote(first.content)} has it here.` },
          ...alsoAt(
            at,
            group.map((duplicate) => idPlaceOf(duplicate.again)),
          ),
        ],
        fixes: family && !inVocabulary ? renumberIds(folder, family) : [],
      };
    });
  },
};
