import type { TokenTable } from '../formats/mention';
import { groupBy, memoize } from '../text/collections';

export const entriesByContent = memoize((table: TokenTable) => groupBy(table.entries, ({ content }) => content));

export const entriesById = memoize((table: TokenTable) => groupBy(table.entries, ({ id }) => id));
