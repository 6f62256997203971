import { isTouched, mistypedValue } from '../analysis/tokens/earlier';
import { isDefinedToken } from '../analysis/tokens/ids';
import { placeOf } from '../analysis/tokens/mentions';
import { contestedNames, roleConflicts } from '../analysis/tokens/rival-names';
import { setRole } from '../edits/roles';
import { waysToOneName } from '../edits/unify-names';
import { configListsTokens } from '../folder/slots';
import { type NameMention, roleOfKey } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { quote } from '../text/wording';
import type { Draft, Fix, Rule } from './rule';

export const roleConflict: Rule = {
  name: 'role-conflict',
  severity: 'warning',
  when: '`tokenizer_config.json` and `special_tokens_map.json` name different tokens for a role.',
  quiet: 'One of them leaves the role out; the one that loads is no token, which `undefined-token` reports.',
  fixes: 'Take the winner; take the other. Where the other is no token: finish the rename, or take it back.',
  check: (folder) =>
    roleConflicts(folder).flatMap(({ key, inConfig, inMap }): Draft[] => {
      const role = roleOfKey(key);
      const { specials, known } = loadsOf(folder).main;
      const mapWins = (specials.roles.get(role) ?? specials.named.get(role))?.mention === inMap;
      const winner = mapWins ? inMap : inConfig;
      const loser = mapWins ? inConfig : inMap;
      const isStray = ({ content }: NameMention) => known && !isDefinedToken(folder, content);
      if ([winner, loser].every(({ content }) => contestedNames(folder).has(content))) return [];
      if (isStray(winner) && !isStray(loser)) return [];

      const why = configListsTokens(folder)
        ? 'because it has added_tokens_decoder'
        : 'because the config has no added_tokens_decoder';
      const [touched = loser] = [loser, winner].filter((one) => isTouched(folder, one));
      const other = touched === loser ? winner : loser;
      const taking = ({ content }: NameMention): Fix => ({
        title:
          content === winner.content
            ? `Take ${quote(content)}, which loads now`
            : `Make ${quote(content)} the ${role} token everywhere`,
        plan: () => setRole(folder, role, content),
      });
      // A name that is no typo was chosen, and the other file has yet to follow.
      const isChosen = isTouched(folder, touched) && !mistypedValue(folder, touched, touched.content);
      return [
        {
          at: placeOf(touched),
          token: touched.content,
          message: `${key} is ${quote(touched.content)} in ${touched.file} but ${quote(other.content)} in ${other.file}. ${winner.file} wins, ${why}. Make them agree.`,
          related: [
            { at: placeOf(other), message: other === winner ? 'This one wins.' : 'This one loses.', sameFault: true },
          ],
          fixes:
            isStray(loser) && !isStray(winner)
              ? waysToOneName(folder, loser.content, winner.content)
              : (isChosen ? [touched, other] : [other, touched]).map(taking),
        },
      ];
    }),
};
