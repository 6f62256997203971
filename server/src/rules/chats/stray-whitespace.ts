import { leakingBlanks, type PrintedBlank } from '../../analysis/chat/blanks';
import { sampledTemplate } from '../../analysis/chat/sampler';
import type { Splice } from '../../text/span';
import { likewise } from '../../text/wording';
import type { Rule } from '../rule';
import { moreAt } from '../support/reporting';
import { templateFix } from './template-fix';

export const strayWhitespace: Rule = {
  name: 'stray-whitespace',
  severity: 'warning',
  when: "Indentation between the template's tags reaches the text.",
  quiet: 'It is inside a string literal or prose.',
  fixes: 'Trim it.',
  check(folder) {
    const sampled = sampledTemplate(folder);
    const blanks = sampled ? leakingBlanks(sampled) : [];
    const [first, ...others] = blanks.filter(({ indent }) => indent > 0);
    if (!sampled || !first) return [];

    const { template } = sampled;
    const indentAt = ({ blank: { end }, indent }: PrintedBlank) => template.placeOf({ start: end - indent, end });
    const splices = blanks.flatMap(({ blank: { start, end }, indent, followsLine }): Splice[] => {
      const isAllStray = followsLine || indent === end - start;
      if (isAllStray && /^{[{%#][^-+]/.test(template.source.slice(end, end + 3)))
        return [{ start: end + 2, end: end + 2, text: '-' }];
      return indent ? [{ start: end - indent, end, text: '' }] : [];
    });
    return [
      {
        at: indentAt(first),
        message: `This indentation is printed, so it becomes part of every chat.${likewise(others.length, 'place')} Start the tag after it with {{-.`,
        related: moreAt(others.map(indentAt)),
        fixes: [templateFix(folder, template, 'Trim the white space between the tags', splices)],
      },
    ];
  },
};
