import { marksReplies, maskedHeader, maskProblem, type MaskProblem } from '../../analysis/chat/mask';
import { printedAt, sampledTemplate } from '../../analysis/chat/sampler';
import { TWO_TURNS } from '../../analysis/chat/samples';
import { turnsOf } from '../../analysis/chat/turns';
import { canUnmaskHeader, markReplies } from '../../edits/marking/mark-replies';
import { quote } from '../../text/wording';
import type { Rule } from '../rule';

export const replyMask: Rule = {
  name: 'reply-mask',
  severity: 'warning',
  when: '`{% generation %}` leaves out a reply or its closing token, or takes in a question. It is info if it takes in the role header.',
  quiet: 'The template has no such block; the header cannot be cut off, or the model must sometimes write it.',
  fixes: 'Mark the replies anew.',
  check(folder) {
    const sampled = sampledTemplate(folder);
    if (!sampled || !marksReplies(sampled.template.body)) return [];
    const { template, sampler } = sampled;
    const fixes = [{ title: 'Mark the replies anew', plan: () => markReplies(folder) }];
    const rendered = sampler.render(TWO_TURNS);
    const problem = !rendered.failure && maskProblem(rendered, turnsOf(sampler)?.closer);
    if (!problem) {
      const masked = maskedHeader(sampler);
      if (!masked || !canUnmaskHeader(template, sampler)) return [];
      const message = `{% generation %} takes in the header ${quote(masked.header)}, which the prompt prints, so part of the loss is spent on text that the model never writes. Start the block after it.`;
      return [{ at: printedAt(template, masked.rendered, masked.offset), severity: 'info', message, fixes }];
    }
    const messages: Record<MaskProblem['kind'], string> = {
      reply:
        'The mask of {% generation %} misses this reply, so it gets no loss in training. Put the block around it, outside any macro.',
      closer: `${quote(problem.said)} closes a reply but stands outside {% generation %}, so it gets no loss and the model does not learn to stop. End the block after it.`,
      question:
        "{% generation %} takes in the user's text too, so the model is trained to write the questions. Put it around the replies alone.",
    };
    return [
      {
        at: printedAt(template, rendered, problem.offset),
        token: problem.kind === 'closer' ? problem.said : undefined,
        message: messages[problem.kind],
        fixes,
      },
    ];
  },
};
