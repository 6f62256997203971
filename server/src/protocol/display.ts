// What the client needs to show tokens as the server does.
import type { Summary } from '../inspect/id-map';

export { FLAGS, ROLES } from '../formats/mention';
export { bare, capitalized, count, grouped, list, unescaped, visible } from '../text/wording';

/** A vocabulary that we cannot see may hold placeholders, so without one, none is not said to be free. */
export function tokenCounts({ tokens, free, hasVocabulary }: Summary): string[] {
  if (!hasVocabulary && tokens === 0) return ['no vocabulary'];
  return [
    `${tokens} ${hasVocabulary ? 'token' : 'added token'}${tokens === 1 ? '' : 's'}`,
    ...(hasVocabulary || free > 0 ? [`${free} free`] : []),
  ];
}

export { endsOf, hasItems, type NonEmpty, zip } from '../text/collections';
