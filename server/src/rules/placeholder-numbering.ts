import { familiesOf, type Family } from '../analysis/placeholders/families';
import { fewestChanges, isInOrder } from '../analysis/placeholders/numbering';
import { conflictsOf } from '../analysis/tokens/conflicts';
import { placeOf } from '../analysis/tokens/mentions';
import { nameIn } from '../edits/placeholder-name';
import { renumberNames } from '../edits/renumber';
import { tablesAreWhole } from '../folder/slots';
import { firstOf, itemAt, present } from '../text/collections';
import { likewise, quote } from '../text/wording';
import type { Draft, Rule } from './rule';
import { alsoAt } from './support/reporting';

const repeats = ({ members }: Family): boolean =>
  new Set(members.map(({ content }) => content)).size < members.length ||
  new Set(members.map(({ position }) => position)).size < members.length;

export const placeholderNumbering: Rule = {
  name: 'placeholder-numbering',
  severity: 'info',
  when: 'Numbered placeholders are not [in order](editing.md#placeholders).',
  quiet: 'A repeated name or ID, or a conflict, explains it.',
  fixes: 'Write the number that fits; renumber placeholders.',
  symptom: 'misnumbered',
  check: (folder) =>
    familiesOf(folder).flatMap((family): Draft[] => {
      const { members } = family;
      if (isInOrder(members) || repeats(family) || !tablesAreWhole(folder)) return [];
      if (conflictsOf(folder).some(({ odd }) => odd.content.startsWith(family.prefix))) return [];
      const numbers =
        fewestChanges(members) ?? present(fewestChanges(members.map((member) => ({ ...member, pinned: false }))));
      const wrong = members.flatMap((member, index) =>
        member.digits === numbers[index] ? [] : [{ member, name: nameIn(family, itemAt(numbers, index)) }],
      );
      const { member, name } = firstOf(wrong);
      const places = member.places().map(placeOf);
      return [
        {
          at: firstOf(places),
          token: member.content,
          message: `${quote(member.content)} is out of order: the placeholders around it call for ${quote(name)}.${likewise(wrong.length - 1, 'name')} It loads as written, and renumbering keeps every ID.`,
          related: alsoAt(firstOf(places), places),
          fixes: renumberNames(folder, family),
        },
      ];
    }),
};
