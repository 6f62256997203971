import { printedAt, sampledTemplate } from '../../analysis/chat/sampler';
import { ONE_TURN, SAID } from '../../analysis/chat/samples';
import { turnsOf } from '../../analysis/chat/turns';
import { misspeltVariables, namesRead } from '../../analysis/chat/variables';
import { generatesText } from '../../folder/generation';
import type { Rendered } from '../../syntax/jinja/runtime/render';
import { quote } from '../../text/wording';
import type { Rule } from '../rule';
import { jinjaString, templateFix } from './template-fix';

export const missingReplyOpener: Rule = {
  name: 'missing-reply-opener',
  severity: 'warning',
  when: 'Replies begin with an opener, such as `<|im_start|>assistant`, but `add_generation_prompt` writes none.',
  quiet: "The user's turn ends with it, as with `[/INST]`; the model does not generate.",
  fixes: 'Add the generation prompt.',
  check(folder) {
    const { template, sampler } = sampledTemplate(folder) ?? {};
    const turns = sampler && turnsOf(sampler);
    if (!template || !turns || !generatesText(folder) || misspeltVariables(sampler).length > 0) return [];
    const { opener, prompted, unprompted, beforeReply } = turns;
    if (opener.trim() === '' || prompted !== unprompted || turns.strayOpener !== undefined) return [];

    const flag = namesRead(template.body).find(({ name }) => name === 'add_generation_prompt');
    const rendered = sampler.render(ONE_TURN) as Rendered;
    const openerAt = rendered.text.indexOf(SAID.reply) - beforeReply.length + beforeReply.lastIndexOf(opener.trim());
    const end = template.source.replace(/\r?\n$/, '').length;
    const text = `{% if add_generation_prompt %}{{ ${jinjaString(opener)} }}{% endif %}`;
    return [
      {
        at: flag ? template.placeOf(flag) : printedAt(template, rendered, openerAt),
        message: `Replies begin with ${quote(opener)} in training, but add_generation_prompt writes nothing, so the model may go on as the user. Print the opener under that flag.`,
        fixes: beforeReply.startsWith(unprompted)
          ? [templateFix(folder, template, 'Add the generation prompt', [{ start: end, end, text }])]
          : [],
      },
    ];
  },
};
