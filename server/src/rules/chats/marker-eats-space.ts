import { sampleChat } from '../../analysis/chat/sample-chat';
import { flaggedTokens } from '../../analysis/tokens/flags';
import { flagAction } from '../../edits/flags';
import { likewise, quote } from '../../text/wording';
import type { Draft, Rule } from '../rule';
import { onFlag, sharingFinding } from '../support/reporting';

export const markerEatsSpace: Rule = {
  name: 'marker-eats-space',
  severity: 'info',
  when: '`lstrip` or `rstrip` on a marker swallows white space that the template writes.',
  fixes: 'Clear the flag.',
  check(folder) {
    const chat = sampleChat(folder);
    if (!chat) return [];
    const { text, markers } = chat;
    return (['lstrip', 'rstrip'] as const).flatMap((flag): Draft[] => {
      const eaten = (content: string) =>
        markers
          .filter((marker) => marker.content === content)
          .map(({ start, end }) => text.charAt(flag === 'lstrip' ? start - 1 : end))
          .find((next) => /\s/.test(next)) ?? '';
      const eating = flaggedTokens(folder, flag, (content) => eaten(content) !== '');
      return sharingFinding(folder, eating).map(([first, ...others]) => ({
        ...onFlag(folder, first, flag),
        token: first.content,
        message: `${quote(first.content)} has ${flag} set, so the ${quote(eaten(first.content))} that the template writes ${flag === 'lstrip' ? 'before' : 'after'} it never reaches the model.${likewise(others.length, 'marker')} Clear the flag, unless the model was trained so.`,
        fixes: [flagAction(folder, [first.content, ...others.map(({ content }) => content)], flag, false)],
      }));
    });
  },
};
