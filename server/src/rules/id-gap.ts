import { fillGaps } from '../edits/fill-gap';
import { renumberIds } from '../edits/renumber';
import { familyOf } from '../model/families';
import { knownLoad } from '../model/load';
import { idPlaceOf } from '../model/mentions';
import { gapsOf, shiftsAreExplained } from '../model/shifts';
import { vocabularyOf } from '../model/slots';
import { groupBy } from '../text/collections';
import { capitalized, idRange, likewise, quote } from '../text/wording';
import { alsoAt } from './reporting';
import type { Rule } from './rule';

export const idGap: Rule = {
  name: 'id-gap',
  severity: 'warning',
  when: 'With no vocabulary at hand, IDs skip in `added_tokens.json`, or between two members of a placeholder family. With a vocabulary, `id-shift` tells what loads.',
  quiet:
    'Other gaps in `added_tokens_decoder`, which lists base IDs too; a leap from the first thousand IDs to the added ones.',
  fixes: 'Fill the gap with placeholders; renumber placeholder IDs.',
  check(folder) {
    if (vocabularyOf(folder) || knownLoad(folder) || shiftsAreExplained(folder)) return [];
    const groups = groupBy(gapsOf(folder), ({ above }) => familyOf(folder, above.content) ?? above);
    return [...groups.values()].map((gaps) => {
      const [{ first, last, below, above }] = gaps;
      const family = familyOf(folder, above.content) ?? familyOf(folder, below!.content);
      const places = above.declarations.map(idPlaceOf);
      const skipped = `${capitalized(idRange(first, last))} ${first === last ? 'is' : 'are'} skipped before ${quote(above.content)}`;
      return {
        at: places[0]!,
        token: above.content,
        message: `${skipped}. Loaders number added tokens without gaps, so unless the base vocabulary fills this one, every later token loads lower than written.${likewise(gaps.length - 1, 'gap')} Fill the gap or renumber the IDs.`,
        related: [
          { at: idPlaceOf(below!.declarations[0]), message: 'The ID before the gap.' },
          ...alsoAt(places[0]!, places),
        ],
        fixes: [...fillGaps(folder, gaps), ...(family ? renumberIds(folder, family) : [])],
      };
    });
  },
};
