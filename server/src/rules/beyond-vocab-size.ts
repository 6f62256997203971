import { vocabSize } from '../analysis/tokens/generation';
import { isDefinedToken } from '../analysis/tokens/ids';
import { placeOf } from '../analysis/tokens/mentions';
import { shiftsAreExplained } from '../analysis/tokens/shifts';
import { loadsOf } from '../loaders/loads';
import { likewise, quote } from '../text/wording';
import type { Rule } from './rule';

export const beyondVocabSize: Rule = {
  name: 'beyond-vocab-size',
  severity: 'warning',
  when: "A loaded ID is at or past the model's `vocab_size`.",
  quiet: '`vocab_size` is larger than needed; the token is appended only through another fault.',
  check(folder) {
    const [limit, load] = [vocabSize(folder), loadsOf(folder).known];
    if (!limit || !load || shiftsAreExplained(folder)) return [];
    const { base, tokens } = load.added;
    const added = [...tokens.values()].filter(
      ({ content, id = 0 }) => id >= limit.size && id > base!.highestId && isDefinedToken(folder, content),
    );
    const beyond = Math.max(0, base!.highestId + 1 - limit.size) + added.length;
    if (beyond === 0) return [];
    const firstId =
      base!.highestId >= limit.size
        ? base!.contentOf(limit.size) === undefined
          ? base!.highestId
          : limit.size
        : added[0]!.id!;
    const token = load.added.contentOf(firstId)!;
    const source = tokens.get(token)?.source;
    const rows = added.reduce((most, { id }) => Math.max(most, id!), base!.highestId) + 1;
    return [
      {
        at: limit.at,
        token,
        message: `vocab_size is ${limit.size}, but ${quote(token)} loads as ID ${firstId}: the model has no row for it, and fails on text that holds it.${likewise(beyond - 1, 'token')} Resize the embedding to ${rows} rows.`,
        related: source ? [{ at: placeOf(source), message: 'The first token without a row.', sameFault: true }] : [],
      },
    ];
  },
};
