import { respell } from '../edits/spelling';
import type { NameMention } from '../formats/facts';
import { winningTemplates } from '../model/chat';
import type { Folder } from '../model/folder';
import { knownLoad } from '../model/load';
import { placeOf } from '../model/mentions';
import { slotsByContent } from '../model/slots';
import { literalsOf, mentionIn, tokenFinder } from '../model/template-mentions';
import { firstIndex, groupBy } from '../text/collections';
import { nearMatcher } from '../text/near-match';
import { quote } from '../text/wording';
import { moreAt } from './reporting';
import type { Rule } from './rule';

/** Between bars, a name is surely meant as a token. Other brackets are common in plain prompts too. */
const BARRED = /^<[|｜].*[|｜]>$/;
const MARKER = /<[|｜]?\/?[\p{L}\d_▁-]{1,60}[|｜]?>|\[\/?[A-Z][A-Z\d_]{1,40}\]/gu;

export const templateToken: Rule = {
  name: 'template-token',
  severity: 'warning',
  when: 'A marker in a template is no token, and a token is spelt nearly so. A `<|marker|>` with no near token is info.',
  quiet: 'No vocabulary is at hand.',
  fixes: 'Use the near token.',
  check(folder) {
    const strays = knownLoad(folder) ? groupBy(strayMarkers(folder), ({ content }) => content) : [];
    const nearToken = nearMatcher(slotsByContent(folder).keys());
    return [...strays].flatMap(([content, mentions]) => {
      const near = nearToken(content);
      if (!near && !BARRED.test(content)) return [];
      const [first, ...others] = mentions;
      const edits = () => mentions.map((mention) => respell(folder.textOf(mention.file), mention, near!));
      return {
        at: placeOf(first),
        token: content,
        severity: near ? 'warning' : 'info',
        message: `${quote(content)} is no token, so the model receives it as several ordinary pieces. ${near ? `Did you mean ${quote(near)}?` : 'If it is meant as a marker, add it.'}`,
        related: moreAt(others.map(placeOf)),
        fixes: near ? [{ title: `Use ${quote(near)}`, plan: () => ({ edits: edits() }) }] : [],
      } as const;
    });
  },
};

function strayMarkers(folder: Folder): NameMention[] {
  const { added } = knownLoad(folder)!;
  return winningTemplates(folder).flatMap((template) =>
    literalsOf(template).flatMap((literal) => {
      const tokens = tokenFinder(folder)(literal.text);
      const isInToken = (start: number, end: number) =>
        (tokens[firstIndex(tokens.length, (index) => tokens[index]!.end >= end)]?.start ?? end) <= start;
      return [...literal.text.matchAll(MARKER)]
        .map(({ 0: content, index: start }) => ({ content, start, end: start + content.length }))
        .filter(({ content, start, end }) => !added.has(content) && !isInToken(start, end))
        .map((match) => mentionIn(template, literal, match));
    }),
  );
}
