import { vocabularyOf } from '../analysis/tokens/ids';
import { idPlaceOf } from '../analysis/tokens/mentions';
import { gapsOf, shiftsAreExplained } from '../analysis/tokens/shifts';
import { loadsOf } from '../loaders/loads';
import { mapAll } from '../text/collections';
import { capitalized, idRange, likewise, quote } from '../text/wording';
import type { Rule } from './rule';
import { gapFixes, gapGroups, lostTokenHint } from './support/gap-fixes';
import { remedyOf } from './support/placeholder-fixes';
import { alsoAt } from './support/reporting';

export const idGap: Rule = {
  name: 'id-gap',
  severity: 'warning',
  when: 'With no vocabulary at hand, IDs skip in `added_tokens.json`, or between two numbered placeholders, or its first entry is gone since [the earlier version](editing.md#edits-by-hand). With a vocabulary, `id-shift` tells what loads.',
  quiet:
    'Other gaps in `added_tokens_decoder`, which lists base IDs too; a leap from the first thousand IDs to the added ones.',
  fixes:
    'Write the ID that was meant; fill the gap with placeholders; put back the token that was deleted; renumber placeholders.',
  symptom: 'gap',
  check(folder) {
    if (vocabularyOf(folder) || loadsOf(folder).known || shiftsAreExplained(folder)) return [];
    return gapGroups(gapsOf(folder)).map((gaps) => {
      const [{ first, last, below, above }] = gaps;
      const places = mapAll(above.declarations, idPlaceOf);
      const fixes = gapFixes(folder, gaps);
      const skipped = `${capitalized(idRange(first, last))} ${first === last ? 'is' : 'are'} skipped before ${quote(above.content)}`;
      return {
        at: places[0],
        token: above.content,
        message: `${skipped}. Loaders number added tokens without gaps, so unless the base vocabulary fills this one, every later token loads lower than written.${likewise(gaps.length - 1, 'gap')}${lostTokenHint(folder, gaps[0])} ${remedyOf(fixes, 'Number the tokens without a gap')}`,
        related: [
          ...(below ? [{ at: idPlaceOf(below.declarations[0]), message: 'The ID before the gap.' }] : []),
          ...alsoAt(places[0], places),
        ],
        fixes,
      };
    });
  },
};
