import { originAt } from '../../analysis/chat/chat';
import { sampledTemplate } from '../../analysis/chat/sampler';
import { TWO_TURNS } from '../../analysis/chat/samples';
import { turnsOf } from '../../analysis/chat/turns';
import { wrapped } from '../../edits/marking/tags';
import { splicesBetween } from '../../edits/template';
import { quote } from '../../text/wording';
import type { Rule } from '../rule';
import { templateFix, topStatementAt } from './template-fix';

export const strayReplyOpener: Rule = {
  name: 'stray-reply-opener',
  severity: 'warning',
  when: "A reply's opener follows the last reply though `add_generation_prompt` is off.",
  fixes: 'Print it only under the flag.',
  check(folder) {
    const { template, sampler } = sampledTemplate(folder) ?? {};
    const own = sampler && turnsOf(sampler)?.strayOpener;
    const rendered = sampler?.render(TWO_TURNS);
    if (!template || own === undefined || !rendered || rendered.failure) return [];
    const { text, origins } = rendered;
    const origin = originAt(rendered, text.lastIndexOf(own));
    const statement = topStatementAt(template, origin);
    const printed = origins
      .filter((run) => topStatementAt(template, run.origin) === statement)
      .map(({ start, end }) => text.slice(start, end))
      .join('');
    const guarded =
      statement?.kind === 'output' &&
      wrapped(template.source, statement, ['{% if add_generation_prompt %}'], ['{% endif %}']);
    return [
      {
        at: template.placeOf(origin),
        message: `${quote(statement?.kind === 'output' ? printed : own)} follows the last reply even with add_generation_prompt off, so every training text ends with the start of an empty reply. Print it only under that flag.`,
        fixes: guarded
          ? [templateFix(folder, template, 'Print it only for generation', splicesBetween(template.source, guarded))]
          : [],
      },
    ];
  },
};
