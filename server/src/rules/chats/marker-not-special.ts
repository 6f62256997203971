import { sampleChat } from '../../analysis/chat/sample-chat';
import { rolesOf } from '../../analysis/tokens/catalog';
import { flaggedTokens } from '../../analysis/tokens/flags';
import { flagAction } from '../../edits/flags';
import { loadsOf } from '../../loaders/loads';
import { isDelimited } from '../../text/token-shape';
import { likewise, quote } from '../../text/wording';
import type { Rule } from '../rule';
import { onFlag, sharingFinding } from '../support/reporting';

/** Applications parse these out of the decoded text, so they must stay in it. */
const MEANT_TO_SHOW = /think|thought|reason|tool|function|answer|response/i;

export const markerNotSpecial: Rule = {
  name: 'marker-not-special',
  severity: 'info',
  when: 'A turn marker has `special: false`, so it shows in decoded text.',
  quiet: 'Think and tool tags.',
  fixes: 'Set the flag.',
  check(folder) {
    const chat = sampleChat(folder);
    if (!chat) return [];
    const printed = new Set(chat.markers.map(({ content }) => content));
    const plain = flaggedTokens(folder, 'special', (content) => printed.has(content), false).filter(
      ({ content, object }) =>
        object &&
        isDelimited(content) &&
        !MEANT_TO_SHOW.test(content) &&
        rolesOf(loadsOf(folder).main, content).length === 0,
    );
    return sharingFinding(folder, plain).map(([first, ...others]) => ({
      ...onFlag(folder, first, 'special'),
      token: first.content,
      message: `${quote(first.content)} marks a turn but is not special, so it stays in text decoded with skip_special_tokens.${likewise(others.length, 'marker')} Set the flag, unless that is meant.`,
      fixes: [flagAction(folder, [first.content, ...others.map(({ content }) => content)], 'special', true)],
    }));
  },
};
