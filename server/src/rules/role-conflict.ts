import { placeOf } from '../analysis/tokens/mentions';
import { repoint, setRole } from '../edits/roles';
import { configListsTokens } from '../folder/slots';
import { roleOfKey } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { quote } from '../text/wording';
import type { Draft, Rule } from './rule';

export const roleConflict: Rule = {
  name: 'role-conflict',
  severity: 'warning',
  when: '`tokenizer_config.json` and `special_tokens_map.json` name different tokens for a role.',
  quiet: 'One of them leaves the role out.',
  fixes: 'Take the winner; take the other.',
  check(folder) {
    const [config, map] = [folder.facts('tokenizerConfig'), folder.facts('specialTokensMap')];
    if (!config?.whole || !map?.whole) return [];
    return [...config.specials.values()].flatMap(({ key, shape, tokens: [inConfig] }): Draft[] => {
      const inMap = map.specials.get(key)?.tokens[0];
      if (shape !== 'token' || !inConfig?.content || !inMap?.content || inConfig.content === inMap.content) return [];
      const role = roleOfKey(key);
      const { specials, added } = loadsOf(folder).main;
      const [winner, loser] =
        (specials.roles.get(role) ?? specials.named.get(role))?.mention === inMap
          ? [inMap, inConfig]
          : [inConfig, inMap];
      const why = configListsTokens(folder)
        ? 'because it has added_tokens_decoder'
        : 'because the config has no added_tokens_decoder';
      return [
        {
          at: placeOf(loser),
          token: loser.content,
          message: `${key} is ${quote(loser.content)} in ${loser.file} but ${quote(winner.content)} in ${winner.file}. ${winner.file} wins, ${why}. Make them agree.`,
          related: [{ at: placeOf(winner), message: 'This one wins.', sameFault: true }],
          fixes: [
            {
              title: `Take ${quote(winner.content)}, which loads now`,
              plan: () => ({ edits: repoint(folder, loser, winner.content, added.tokens.get(winner.content)?.flags) }),
            },
            {
              title: `Make ${quote(loser.content)} the ${role} token everywhere`,
              plan: () => setRole(folder, role, loser.content),
            },
          ],
        },
      ];
    });
  },
};
