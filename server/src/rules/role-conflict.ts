import { isDefinedToken } from '../analysis/tokens/ids';
import { placeOf } from '../analysis/tokens/mentions';
import { contestedNames, roleConflicts } from '../analysis/tokens/rival-names';
import { setRole } from '../edits/roles';
import { waysToOneName } from '../edits/unify-names';
import { configListsTokens } from '../folder/slots';
import { type NameMention, roleOfKey } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { quote } from '../text/wording';
import type { Draft, Rule } from './rule';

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
      const taking = (title: string, { content }: NameMention) => ({
        title,
        plan: () => setRole(folder, role, content),
      });
      return [
        {
          at: placeOf(loser),
          token: loser.content,
          message: `${key} is ${quote(loser.content)} in ${loser.file} but ${quote(winner.content)} in ${winner.file}. ${winner.file} wins, ${why}. Make them agree.`,
          related: [{ at: placeOf(winner), message: 'This one wins.', sameFault: true }],
          fixes:
            isStray(loser) && !isStray(winner)
              ? waysToOneName(folder, loser.content, winner.content)
              : [
                  taking(`Take ${quote(winner.content)}, which loads now`, winner),
                  taking(`Make ${quote(loser.content)} the ${role} token everywhere`, loser),
                ],
        },
      ];
    }),
};
