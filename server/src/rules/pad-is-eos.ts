import { placeOf } from '../analysis/tokens/mentions';
import { claimable } from '../edits/add';
import { setRole } from '../edits/roles';
import { loadsOf } from '../loaders/loads';
import { quote } from '../text/wording';
import type { Rule } from './rule';

export const padIsEos: Rule = {
  name: 'pad-is-eos',
  severity: 'info',
  when: 'One token is both pad and eos, so masking padding by ID also hides the end of each reply in training.',
  fixes: 'Pad with a free placeholder.',
  check(folder) {
    const { roles } = loadsOf(folder).main.specials;
    const pad = roles.get('pad');
    const eos = roles.get('eos');
    const mention = pad?.mention ?? eos?.mention;
    if (!pad || pad.content !== eos?.content || !mention) return [];
    return [
      {
        at: placeOf(mention),
        token: pad.content,
        message: `${quote(pad.content)} is both the pad and the eos token. A trainer that masks padding by ID then hides the end of each reply, and the model does not learn to stop. Give pad its own token.`,
        fixes: claimable(folder)
          .slice(0, 1)
          .map(({ content }) => ({ title: `Pad with ${quote(content)}`, plan: () => setRole(folder, 'pad', content) })),
      },
    ];
  },
};
