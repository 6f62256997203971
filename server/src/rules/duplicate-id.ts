import { type Family, familyOf, groupKey } from '../analysis/placeholders/families';
import { duplicatesOf } from '../analysis/tokens/duplicates';
import { idPlaceOf } from '../analysis/tokens/mentions';
import { moveToEnd } from '../edits/continue-family';
import { smallestFirst } from '../edits/plan';
import { renumberIds } from '../edits/renumber';
import { apartIfIgnored } from '../folder/configuration';
import { Folder } from '../folder/folder';
import { slotsById } from '../folder/slots';
import { groupBy, uniqueBy } from '../text/collections';
import { likewise, quote } from '../text/wording';
import type { Fix, Rule } from './rule';
import { alsoAt } from './support/reporting';

export const duplicateId: Rule = {
  name: 'duplicate-id',
  severity: 'error',
  when: 'One ID stands twice in one list of tokens.',
  fixes:
    'Write the ID that was meant; give the placeholder the next free ID; renumber placeholder IDs, if no named token would move.',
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
        fixes: family && !inVocabulary ? repairs(folder, family, others === 0 ? again.id : undefined) : [],
      };
    });
  },
};

/** `id` is the only one that is shared. */
function repairs(folder: Folder, family: Family, id: number | undefined): Fix[] {
  const sharers = id === undefined ? [] : (slotsById(folder).get(id) ?? []);
  const [move] = sharers.toReversed().flatMap((slot) => moveToEnd(folder, slot));
  const renumbering = renumberIds(folder, family);
  return move ? smallestFirst([...renumbering, move]) : renumbering;
}
