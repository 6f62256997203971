import { templateFor } from '../analysis/chat/chat';
import { claimable } from '../analysis/placeholders/families';
import { placeOf } from '../analysis/tokens/mentions';
import { setRole } from '../edits/roles';
import { generatesText } from '../folder/generation';
import { loadsOf } from '../loaders/loads';
import { quote } from '../text/wording';
import type { Rule } from './rule';

export const padIsEos: Rule = {
  name: 'pad-is-eos',
  severity: 'info',
  when: 'One token is both pad and eos, so masking padding by ID also hides the end of each text in training.',
  quiet: 'The model does not generate, or writes down speech: its collators mask by attention.',
  fixes: 'Pad with a free placeholder.',
  check(folder) {
    if (
      !generatesText(folder) ||
      folder.setting('preprocessorConfig', 'sampling_rate') ||
      folder.modelType === 'whisper'
    )
      return [];
    const { roles } = loadsOf(folder).main.specials;
    const pad = roles.get('pad');
    const eos = roles.get('eos');
    const mention = pad?.mention ?? eos?.mention;
    if (!pad || pad.content !== eos?.content || !mention) return [];
    const ended = templateFor(folder) ? 'reply' : 'text';
    return [
      {
        at: placeOf(mention),
        token: pad.content,
        message: `${quote(pad.content)} is both the pad and the eos token. A trainer that masks padding by ID then hides the end of each ${ended}, and the model does not learn to stop. Give pad its own token.`,
        fixes: claimable(folder)
          .slice(0, 1)
          .map(({ content }) => ({ title: `Pad with ${quote(content)}`, plan: () => setRole(folder, 'pad', content) })),
      },
    ];
  },
};
