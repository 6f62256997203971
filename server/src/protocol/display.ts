// What the client needs to show tokens as the server does.
import type { Summary } from '../inspect/id-map';
import { count, grouped } from '../text/wording';

export { FLAGS, ROLES } from '../formats/mention';
export { bare, capitalized, count, grouped, list, visible } from '../text/wording';

/** A vocabulary that we cannot see may hold placeholders, so without one, none is not said to be free. */
export const tokenCounts = ({ tokens, free, hasVocabulary }: Summary): string[] => [
  count(tokens, hasVocabulary ? 'token' : 'added token'),
  ...(hasVocabulary || free > 0 ? [`${grouped(free)} free`] : []),
];

export { firstOf, itemAt, lastOf, present } from '../text/collections';
