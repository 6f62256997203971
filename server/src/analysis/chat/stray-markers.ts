import type { Folder } from '../../folder/folder';
import type { NameMention } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { firstIndex, memoize } from '../../text/collections';
import { literalsOf, mentionIn, tokenFinder } from './template-mentions';

const MARKER = /<[|｜]?\/?[\p{L}\d_▁-]{1,60}[|｜]?>|\[\/?[A-Z][A-Z\d_]{1,40}\]/gu;

/** What looks like a token in the templates and is none. Without a vocabulary we cannot tell. */
export const strayMarkers = memoize((folder: Folder): NameMention[] => {
  const added = loadsOf(folder).known?.added;
  if (!added) return [];
  return loadsOf(folder).main.templates.flatMap((template) =>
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
});
