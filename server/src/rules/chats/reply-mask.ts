import { marksReplies, maskProblem, type MaskProblem } from '../../analysis/chat/mask';
import { printedAt, sampledTemplate } from '../../analysis/chat/sampler';
import { TWO_TURNS } from '../../analysis/chat/samples';
import { turnsOf } from '../../analysis/chat/turns';
import { markReplies } from '../../edits/marking/mark-replies';
import { quote } from '../../text/wording';
import type { Rule } from '../rule';

export const replyMask: Rule = {
  name: 'reply-mask',
  severity: 'warning',
  when: '`{% generation %}` leaves out a reply or its closing token, or takes in a question.',
  quiet: 'The template has no such block.',
  fixes: 'Mark the replies anew.',
  check(folder) {
    const { template, sampler } = sampledTemplate(folder) ?? {};
    const rendered = template && marksReplies(template.body) ? sampler!.render(TWO_TURNS) : undefined;
    const problem = rendered && !rendered.failure && maskProblem(rendered, turnsOf(sampler!)?.closer);
    if (!template || !problem) return [];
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
        fixes: [{ title: 'Mark the replies anew', plan: () => markReplies(folder) }],
      },
    ];
  },
};
