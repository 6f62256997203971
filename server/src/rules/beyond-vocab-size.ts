import { isDefinedToken } from '../analysis/tokens/ids';
import { placeOf } from '../analysis/tokens/mentions';
import { shiftsAreExplained } from '../analysis/tokens/shifts';
import { isIdleMediaToken } from '../analysis/weights/rows-in-use';
import { vocabSize } from '../folder/generation';
import { textSections } from '../formats/kinds/model-config';
import { loadsOf } from '../loaders/loads';
import { architectureOf } from '../loaders/models/architectures';
import { get, integerOf } from '../syntax/json/nodes';
import { isDefined } from '../text/collections';
import { likewise, quote } from '../text/wording';
import { misfitEmbedding } from './model/embedding-size';
import type { Rule } from './rule';
import { sharingFinding } from './support/reporting';

export const beyondVocabSize: Rule = {
  name: 'beyond-vocab-size',
  severity: 'warning',
  when: "A loaded ID is at or past the model's `vocab_size`. It is info where a text-only model lacks only media tokens that nothing prints.",
  quiet:
    '`vocab_size` is larger than needed; `additional_vocab_size` gives it a row in a second table; the token is appended only through another fault.',
  check(folder) {
    const limit = vocabSize(folder);
    const load = loadsOf(folder).known;
    if (!limit || !load?.added.base || shiftsAreExplained(folder) || misfitEmbedding(folder)) return [];
    const { base, tokens } = load.added;
    // Some models keep the rows of added tokens in a second table.
    const besideTable =
      textSections(folder.facts('modelConfig')?.root)
        .map((section) => integerOf(get(section, 'additional_vocab_size')))
        .find(isDefined) ?? 0;
    const added = tokens
      .values()
      .filter(
        ({ content, id = 0 }) =>
          id >= limit.size + (architectureOf(folder)?.extraRows ?? 0) + besideTable &&
          id > base.highestId &&
          isDefinedToken(folder, content),
      );
    const inBase = Math.max(0, base.highestId + 1 - limit.size);
    const firstInBase = base.contentOf(limit.size) === undefined ? base.highestId : limit.size;
    const first = inBase ? base.contentOf(firstInBase) : undefined;
    const beyond = [...(first === undefined ? [] : [{ content: first, id: firstInBase }]), ...added];
    return sharingFinding(folder, beyond).map(([{ content: token, id }, ...others]) => {
      const source = tokens.get(token)?.source;
      const more = others.length + (inBase && id === firstInBase ? inBase - 1 : 0);
      const rows = added.reduce((most, other) => Math.max(most, other.id ?? 0), base.highestId) + 1;
      const isIdle =
        !inBase &&
        [token, ...others.map(({ content }) => content)].every((content) => isIdleMediaToken(folder, content));
      const remedy = isIdle
        ? 'This model reads only text, so keep that token out of it.'
        : `Resize the embedding to ${rows} rows.`;
      return {
        at: limit.at,
        token,
        severity: isIdle ? 'info' : 'warning',
        message: `vocab_size is ${limit.size}, but ${quote(token)} loads as ID ${id}: the model has no row for it, and fails on text that holds it.${likewise(more, 'token')} ${remedy}`,
        related: source ? [{ at: placeOf(source), message: 'The first token without a row.', sameFault: true }] : [],
      };
    });
  },
};
