import { type PrintedMarker, printedStrayMarkers, strayMarkers } from '../../analysis/chat/stray-markers';
import { claimable } from '../../analysis/placeholders/families';
import { placeOf } from '../../analysis/tokens/mentions';
import { rivalInRole, rivalInTemplate } from '../../analysis/tokens/rival-names';
import { add } from '../../edits/add';
import { respell } from '../../edits/spelling';
import { waysToOneName } from '../../edits/unify-names';
import type { Folder } from '../../folder/folder';
import { generatesText } from '../../folder/generation';
import { slotsByContent } from '../../folder/slots';
import type { NameMention } from '../../formats/mention';
import { groupBy, type NonEmpty, uniqueBy } from '../../text/collections';
import { nearMatcher } from '../../text/near-match';
import { isBarred } from '../../text/token-shape';
import { list, quote } from '../../text/wording';
import type { Draft, Rule } from '../rule';
import { otherWayRound } from '../support/other-way-round';
import { moreAt, sharingFinding } from '../support/reporting';

export const templateToken: Rule = {
  name: 'template-token',
  severity: 'warning',
  when: 'A marker in a template is no token, and a token is spelt nearly so, or stands unused where half a rename would leave it; or it closes a reply, and no token follows to stop on. Any other marker that a chat prints, and any `<|marker|>`, is info.',
  quiet: 'No vocabulary is at hand.',
  fixes:
    'Use the near token; finish the rename or take it back; claim a placeholder for the marker (only when `--rule` names this rule).',
  check(folder) {
    const isOwnFault = ({ content }: { content: string }) => rivalInRole(folder, content) === undefined;
    const written = groupBy(strayMarkers(folder).filter(isOwnFault), ({ content }) => content);
    const nearToken = nearMatcher(slotsByContent(folder).keys());
    const misspelt = [...written].flatMap(([content, mentions]) => {
      const near = nearToken(content);
      const rival = rivalInTemplate(folder, content);
      return near ? [misspelling(folder, mentions, near)] : rival ? [halfRenamed(folder, mentions, rival)] : [];
    });

    const barred = [...written]
      .filter(([content]) => isBarred(content))
      .map(([content, [first]]) => ({ content, at: placeOf(first), leavesReplyOpen: false }));
    const others = uniqueBy([...printedStrayMarkers(folder).filter(isOwnFault), ...barred], ({ content }) => content)
      .filter(({ content }) => !misspelt.some(({ token }) => token === content))
      .map((marker) => {
        const [first] = written.get(marker.content) ?? [];
        return first ? { ...marker, at: placeOf(first) } : marker;
      })
      .sort((a, b) => Number(b.leavesReplyOpen) - Number(a.leavesReplyOpen));
    return [...misspelt, ...sharingFinding(folder, others).map((markers) => missing(folder, markers))];
  },
};

function misspelling(folder: Folder, mentions: NonEmpty<NameMention>, near: string): Draft {
  const [first, ...others] = mentions;
  const edits = () => mentions.map((mention) => respell(folder.textOf(mention.file), mention, near));
  const other = otherWayRound(folder, first.content, near);
  return {
    at: placeOf(first),
    token: first.content,
    message: `${quote(first.content)} is no token, so the model receives it as several ordinary pieces. Did you mean ${quote(near)}?${other?.sentence ?? ''}`,
    related: [...moreAt(others.map(placeOf)), ...(other?.related ?? [])],
    fixes: [{ title: `Use ${quote(near)}`, plan: () => ({ edits: edits() }) }, ...(other?.fixes ?? [])],
  };
}

function halfRenamed(folder: Folder, [first, ...others]: NonEmpty<NameMention>, rival: string): Draft {
  return {
    at: placeOf(first),
    token: first.content,
    message: `${quote(first.content)} is no token, so the model receives it as several ordinary pieces, and the template never prints ${quote(rival)}. If one was renamed to the other, use one name everywhere.`,
    related: moreAt(others.map(placeOf)),
    fixes: waysToOneName(folder, first.content, rival).map((fix) => ({ ...fix, onRequest: true })),
  };
}

function missing(folder: Folder, markers: NonEmpty<PrintedMarker>): Draft {
  const [{ content, at, leavesReplyOpen }, ...others] = markers;
  const contents = markers.map((marker) => marker.content);
  const isWarning = leavesReplyOpen && generatesText(folder);
  const effect = isWarning
    ? 'closes a reply but is no token, so generate() cannot stop on it'
    : 'is no token, so the model receives it as several ordinary pieces';
  const more = others.length ? ` Nor ${others.length > 1 ? 'are' : 'is'} ${list(contents.slice(1).map(quote))}.` : '';
  const claiming = {
    title: `Claim ${others.length ? `${markers.length} placeholders for them` : 'a placeholder for it'}`,
    onRequest: true,
    plan: () => add(folder, contents, { special: isWarning || isBarred(content) }),
  };
  return {
    at,
    token: content,
    severity: isWarning ? 'warning' : 'info',
    message: `${quote(content)} ${effect}.${more} ${isWarning ? "Use this model's own markers, or add these." : 'If it is meant as a marker, add it.'}`,
    related: moreAt(others.map((other) => other.at)),
    fixes: claimable(folder).length >= markers.length ? [claiming] : [],
  };
}
