import { strayMarkers } from '../analysis/chat/stray-markers';
import { placeOf } from '../analysis/tokens/mentions';
import { respell } from '../edits/spelling';
import { slotsByContent } from '../folder/slots';
import { groupBy } from '../text/collections';
import { nearMatcher } from '../text/near-match';
import { quote } from '../text/wording';
import type { Rule } from './rule';
import { otherWayRound } from './support/other-way-round';
import { moreAt } from './support/reporting';

/** Between bars, a name is surely meant as a token. Other brackets are common in plain prompts too. */
const BARRED = /^<[|｜].*[|｜]>$/;

export const templateToken: Rule = {
  name: 'template-token',
  severity: 'warning',
  when: 'A marker in a template is no token, and a token is spelt nearly so. A `<|marker|>` with no near token is info.',
  quiet: 'No vocabulary is at hand.',
  fixes: 'Use the near token.',
  check(folder) {
    const strays = groupBy(strayMarkers(folder), ({ content }) => content);
    const nearToken = nearMatcher(slotsByContent(folder).keys());
    return [...strays].flatMap(([content, mentions]) => {
      const near = nearToken(content);
      if (!near && !BARRED.test(content)) return [];
      const [first, ...others] = mentions;
      const edits = () => mentions.map((mention) => respell(folder.textOf(mention.file), mention, near!));
      const other = otherWayRound(folder, mentions, near);
      return {
        at: placeOf(first),
        token: content,
        severity: near ? 'warning' : 'info',
        message: `${quote(content)} is no token, so the model receives it as several ordinary pieces. ${near ? `Did you mean ${quote(near)}?` : 'If it is meant as a marker, add it.'}${other?.sentence ?? ''}`,
        related: [...moreAt(others.map(placeOf)), ...(other?.related ?? [])],
        fixes: near ? [{ title: `Use ${quote(near)}`, plan: () => ({ edits: edits() }) }, ...(other?.fixes ?? [])] : [],
      } as const;
    });
  },
};
