import { familiesOf } from '../analysis/placeholders/families';
import { type Family, type FamilyMember } from '../analysis/placeholders/find-families';
import { nameIn } from '../analysis/placeholders/new-members';
import { fromFirstNumber, isInOrder } from '../analysis/placeholders/numbering';
import { conflictsOf } from '../analysis/tokens/conflicts';
import { earlierValues } from '../analysis/tokens/earlier';
import { placeOf } from '../analysis/tokens/mentions';
import { insertAfter, listsOf } from '../edits/layout/list-edits';
import { Folder } from '../folder/folder';
import { tablesAreWhole } from '../folder/slots';
import { hasItems, mapAll, zip } from '../text/collections';
import { count, likewise, quote } from '../text/wording';
import type { Draft, Fix, Rule } from './rule';
import { renumbering } from './support/placeholder-fixes';
import { alsoAt } from './support/reporting';

const repeats = ({ members }: Family): boolean =>
  new Set(members.map(({ content }) => content)).size < members.length ||
  new Set(members.map(({ position }) => position)).size < members.length;

export const placeholderNumbering: Rule = {
  name: 'placeholder-numbering',
  severity: 'info',
  when: 'Numbered placeholders are not [in order](editing.md#placeholders).',
  quiet: 'A repeated name or ID, or a conflict, explains it.',
  fixes: 'Write the number that fits; put back the lines that were deleted from a list; renumber placeholders.',
  symptom: 'misnumbered',
  check: (folder) =>
    familiesOf(folder).flatMap((family): Draft[] => {
      const { members } = family;
      if (isInOrder(members) || repeats(family) || !tablesAreWhole(folder)) return [];
      if (conflictsOf(folder).some(({ odd }) => odd.content.startsWith(family.prefix))) return [];
      const numbers =
        fromFirstNumber(members) ?? fromFirstNumber(members.map((member) => ({ ...member, pinned: false })));
      const wrong = zip(members, numbers ?? []).filter(([{ digits }, number]) => digits !== number);
      if (!hasItems(wrong)) return [];
      const [[member, number]] = wrong;
      const name = nameIn(family, number);
      const places = mapAll(member.places(), placeOf);
      return [
        {
          at: places[0],
          token: member.content,
          message: `${quote(member.content)} is out of order: the placeholders around it call for ${quote(name)}.${likewise(wrong.length - 1, 'name')} It loads as written, and renumbering keeps every ID.`,
          related: alsoAt(places[0], places),
          fixes: [...puttingBack(folder, member), renumbering(folder)],
        },
      ];
    }),
};

/** For a list that has lost the lines above this member since the earlier version. */
function puttingBack(folder: Folder, member: FamilyMember): Fix[] {
  const [mention] = member.places();
  const list = listsOf(folder).find(({ tokens }) => tokens.some((token) => token === mention));
  if (!list) return [];
  const above = list.tokens[member.position - 1];
  const earlier = (earlierValues(folder, list) ?? []).map(String);
  const from = earlier.indexOf(above?.content ?? '') + 1;
  const names = earlier.slice(from, Math.max(0, earlier.indexOf(member.content)));
  if (from === 0 || names.length === 0 || list.tokens.some(({ content }) => names.includes(content))) return [];
  const plan = () => ({ edits: insertAfter(folder, list, above, names), intent: { frees: earlier } });
  return [{ title: `Put back the ${count(names.length, 'deleted line')}`, plan }];
}
