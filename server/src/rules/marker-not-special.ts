import { flagAction } from '../edits/flags';
import { rolesOf } from '../model/catalog';
import { sampleChat } from '../model/chat';
import { flaggedTokens } from '../model/flags';
import { mainLoad } from '../model/load';
import { isDelimited } from '../model/placeholder-names';
import { likewise, quote } from '../text/wording';
import { onFlag } from './reporting';
import type { Rule } from './rule';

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
    const [first, ...others] = flaggedTokens(folder, 'special', false).filter(
      ({ content, object }) =>
        printed.has(content) &&
        object &&
        isDelimited(content) &&
        !MEANT_TO_SHOW.test(content) &&
        rolesOf(mainLoad(folder), content).length === 0,
    );
    if (!first) return [];
    return [
      {
        ...onFlag(folder, first, 'special'),
        token: first.content,
        message: `${quote(first.content)} marks a turn but is not special, so it stays in text decoded with skip_special_tokens.${likewise(others.length, 'marker')} Set the flag, unless that is meant.`,
        fixes: [
          flagAction(
            folder,
            [first, ...others].map(({ content }) => content),
            'special',
            true,
          ),
        ],
      },
    ];
  },
};
