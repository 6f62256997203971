import { templateFor } from '../../analysis/chat/chat';
import { sampleChat } from '../../analysis/chat/sample-chat';
import { placeOf } from '../../analysis/tokens/mentions';
import { loadsOf } from '../../loaders/loads';
import { present } from '../../text/collections';
import { quote } from '../../text/wording';
import type { Rule } from '../rule';

export const doubleBos: Rule = {
  name: 'double-bos',
  severity: 'info',
  when: 'Both the chat template and the post-processor add BOS.',
  check(folder) {
    const text = sampleChat(folder)?.text;
    const bos = loadsOf(folder)
      .targeted.map((load) => load.wrapping?.before[0])
      .find((token) => token && text?.startsWith(token));
    if (bos === undefined) return [];
    const template = present(templateFor(folder));
    const printed = template.tokens.find((token) => token.text === 'bos_token' || token.text.includes(bos));
    return [
      {
        at: template.placeOf(printed),
        token: bos,
        message: `The template prints ${quote(bos)} and the tokenizer adds another, so a rendered chat that is tokenized again starts with two. Pass add_special_tokens=False there, or let apply_chat_template tokenize.`,
        related: folder.facts('tokenizer')?.pipeline?.before.map((mention) => ({
          at: placeOf(mention),
          message: 'The post-processor adds it here.',
        })),
      },
    ];
  },
};
