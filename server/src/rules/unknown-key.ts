import { formMended } from '../edits/plan';
import { removeFrom } from '../edits/settings';
import type { KeyProblem } from '../formats/problems';
import { inside, memberOf } from '../syntax/json/nodes';
import { groupBy } from '../text/collections';
import { place, replace } from '../text/span';
import { likewise, quote } from '../text/wording';
import type { Rule } from './rule';
import { moreAt } from './support/reporting';

export const unknownKey: Rule = {
  name: 'unknown-key',
  severity: 'warning',
  when: 'A flag or a role is misspelt, or a setting stands twice.',
  quiet: 'Any other key of a config: those are open-ended.',
  fixes: 'Use the near name; remove the copy that does not count.',
  check: (folder) =>
    folder.documents.flatMap(({ name: file, facts }) =>
      [...groupBy(facts.keyProblems, ({ member }) => member.key.value)].map(([key, all]) => {
        const [first, ...others] = all;
        const { meant, repeatedBy } = first;
        const renames = ({ object, member }: KeyProblem) =>
          !repeatedBy && !memberOf(object, meant) && memberOf(object, key) === member;
        const removals = groupBy(
          all.filter((odd) => !renames(odd)),
          ({ object }) => object,
        );
        const edits = () => [
          ...all.filter(renames).map(({ member }) => replace(place(file, inside(member.key)), meant)),
          ...[...removals].flatMap(([object, odd]) =>
            removeFrom(
              file,
              object,
              odd.map(({ member }) => member),
            ),
          ),
        ];
        const title = renames(first) ? `Write "${meant}"` : `Remove this ${quote(key)}`;
        const problem = repeatedBy
          ? `${quote(key)} is set again further down, and only the last counts`
          : `${quote(key)} looks like a misspelt "${meant}", and loaders pass over it`;
        return {
          at: place(file, first.member.key),
          message: `${problem}.${likewise(others.length, 'place')} ${title}.`,
          related: repeatedBy
            ? [{ at: place(file, repeatedBy.key), message: 'This one counts.' }]
            : moreAt(others.map(({ member }) => place(file, member.key))),
          fixes: [{ title, plan: () => formMended(edits()) }],
        };
      }),
    ),
};
