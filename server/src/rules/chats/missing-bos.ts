import { templateFor } from '../../analysis/chat/chat';
import { sampleChat } from '../../analysis/chat/sample-chat';
import { loadsOf } from '../../loaders/loads';
import { quote } from '../../text/wording';
import type { Rule } from '../rule';
import { templateFix } from './template-fix';

export const missingBos: Rule = {
  name: 'missing-bos',
  severity: 'info',
  when: 'The tokenizer starts a plain text with BOS, but the template does not start a chat with it.',
  fixes: 'Print it first.',
  check(folder) {
    const template = templateFor(folder);
    const text = sampleChat(folder)?.text;
    const { wrapping, specials } = loadsOf(folder).main;
    const bos = specials.roles.get('bos')?.content;
    if (!template || !text || bos === undefined || wrapping?.before[0] !== bos || text.includes(bos)) return [];
    const tag =
      /^\s*{[%#]/.test(template.source) && !/^\s*{[%#]-/.test(template.source) ? '{{ bos_token -}}' : '{{ bos_token }}';
    return [
      {
        at: template.head,
        token: bos,
        message: `A plain text starts with ${quote(bos)}, but a chat does not: apply_chat_template adds no token of its own. Print bos_token first, unless the model was trained without it. The note double-bos then appears, and that is the right state.`,
        fixes: [templateFix(folder, template, 'Print bos_token first', [{ start: 0, end: 0, text: tag }])],
      },
    ];
  },
};
