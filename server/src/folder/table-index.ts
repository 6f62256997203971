import type { TokenTable } from '../formats/mention';
import { groupBy } from '../text/collections';
import { memoize } from '../text/keeping';

export const entriesByContent = memoize((table: TokenTable) => groupBy(table.entries, ({ content }) => content));

export const entriesById = memoize((table: TokenTable) => groupBy(table.entries, ({ id }) => id));
