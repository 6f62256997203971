import { respell } from '../edits/spelling';
import { placeOf } from '../model/mentions';
import { slotsByContent } from '../model/slots';
import { strayMarkers } from '../model/stray-markers';
import { groupBy } from '../text/collections';
import { nearMatcher } from '../text/near-match';
import { quote } from '../text/wording';
import { moreAt } from './reporting';
import { otherWayRound } from './other-way-round';
import type { Rule } from './rule';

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
