import { vocabSize } from '../analysis/tokens/generation';
import { isDefinedToken } from '../analysis/tokens/ids';
import { placeOf } from '../analysis/tokens/mentions';
import { shiftsAreExplained } from '../analysis/tokens/shifts';
import { loadsOf } from '../loaders/loads';
import { likewise, quote } from '../text/wording';
import type { Rule } from './rule';
import { sharingFinding } from './support/reporting';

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
    const inBase = Math.max(0, base!.highestId + 1 - limit.size);
    const firstInBase = base!.contentOf(limit.size) === undefined ? base!.highestId : limit.size;
    const beyond = [...(inBase ? [{ content: base!.contentOf(firstInBase)!, id: firstInBase }] : []), ...added];
    return sharingFinding(folder, beyond).map(([{ content: token, id }, ...others]) => {
      const source = tokens.get(token)?.source;
      const more = others.length + (inBase && id === firstInBase ? inBase - 1 : 0);
      const rows = added.reduce((most, other) => Math.max(most, other.id!), base!.highestId) + 1;
      return {
        at: limit.at,
        token,
        message: `vocab_size is ${limit.size}, but ${quote(token)} loads as ID ${id}: the model has no row for it, and fails on text that holds it.${likewise(more, 'token')} Resize the embedding to ${rows} rows.`,
        related: source ? [{ at: placeOf(source), message: 'The first token without a row.', sameFault: true }] : [],
      };
    });
  },
};
