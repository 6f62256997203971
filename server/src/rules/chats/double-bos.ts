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
  when: 'Both the chat template and the post-processor add BOS. That is as it should be; it matters only to code that tokenizes a rendered chat.',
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
        message: `The template prints ${quote(bos)} and the tokenizer adds one to plain text. That is the right set-up, and the files need no change. But if your code tokenizes a rendered chat, it gets two: pass add_special_tokens=False there.`,
        related: folder.facts('tokenizer')?.pipeline?.before.map((mention) => ({
          at: placeOf(mention),
          message: 'The post-processor adds it here.',
        })),
      },
    ];
  },
};
