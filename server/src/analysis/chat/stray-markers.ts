import type { Folder } from '../../folder/folder';
import type { NameMention } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { firstReaching, uniqueBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import type { Place } from '../../text/span';
import { reasoningForm, withSystem } from './abilities';
import { printedAt, sampledTemplate } from './sampler';
import { reasonedTurns, SAID, TWO_TURNS } from './samples';
import { literalsOf, mentionIn, tokenFinder } from './template-mentions';
import { turnsOf } from './turns';

const MARKER = /<[|｜]?\/?[\p{L}\d_▁-]{1,60}[|｜]?>|\[\/?[A-Z][A-Z\d_]{1,40}\]/gu;

/** What looks like a token in the templates, and is no added token. */
export const markersInTemplates = memoize((folder: Folder): NameMention[] =>
  loadsOf(folder).main.templates.flatMap((template) =>
    literalsOf(template).flatMap((literal) => {
      const tokens = tokenFinder(folder)(literal.text);
      const isInToken = (start: number, end: number) =>
        (tokens[firstReaching(tokens, (token) => token.end >= end)]?.start ?? end) <= start;
      return [...literal.text.matchAll(MARKER)]
        .map(({ 0: content, index: start }) => ({ content, start, end: start + content.length }))
        .filter(({ start, end }) => !isInToken(start, end))
        .map((match) => mentionIn(template, literal, match));
    }),
  ),
);

/** Those that the vocabulary lacks too. Without a vocabulary we cannot tell. */
export const strayMarkers = memoize((folder: Folder): NameMention[] => {
  const added = loadsOf(folder).known?.added;
  return added ? markersInTemplates(folder).filter(({ content }) => !added.has(content)) : [];
});

export interface PrintedMarker {
  content: string;
  at: Place;
  /** It ends a reply, and no token follows that generation could stop on. */
  leavesReplyOpen: boolean;
}

/** What sample chats print that looks like a token and is none, also where the template puts it together from parts. */
export const printedStrayMarkers = memoize((folder: Folder): PrintedMarker[] => {
  const added = loadsOf(folder).known?.added;
  const { template, sampler } = sampledTemplate(folder) ?? {};
  if (!added || !template || !sampler) return [];
  const field = reasoningForm(sampler);
  const tail = sampler.after(SAID.nextReply, TWO_TURNS) ?? '';
  const closer = tokenFinder(folder)(tail).length === 0 ? turnsOf(sampler)?.closer : undefined;
  const renderings = [
    sampler.render(TWO_TURNS),
    withSystem(sampler),
    ...(field && field !== 'content' ? [sampler.render(reasonedTurns(field))] : []),
  ];
  const markers = renderings.flatMap((rendered) => {
    if (rendered.failure) return [];
    const tokens = tokenFinder(folder)(rendered.text);
    return [...rendered.text.matchAll(MARKER)]
      .filter(
        ({ 0: content, index }) =>
          !added.has(content) && !tokens.some(({ start, end }) => start <= index && index < end),
      )
      .map(({ 0: content, index }) => ({
        content,
        at: printedAt(template, rendered, index),
        leavesReplyOpen: content === closer,
      }));
  });
  return uniqueBy(markers, ({ content }) => content);
});
