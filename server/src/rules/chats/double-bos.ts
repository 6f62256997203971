import { templateFor } from '../../analysis/chat/chat';
import { sampleChat } from '../../analysis/chat/sample-chat';
import { placeOf } from '../../analysis/tokens/mentions';
import { loadsOf } from '../../loaders/loads';
import { quote } from '../../text/wording';
import { inScripts, quoteFrom } from '../records/wording';
import type { Rule } from '../rule';

export const doubleBos: Rule = {
  name: 'double-bos',
  severity: 'warning',
  when: 'An example of token IDs starts with two BOS tokens. In a folder it is info where both the chat template and the post-processor add one: that is as it should be, and matters only to code that tokenizes a rendered chat.',
  check(folder) {
    const text = sampleChat(folder)?.text;
    const bos = loadsOf(folder)
      .targeted.map((load) => load.wrapping?.before[0])
      .find((token) => token && text?.startsWith(token));
    const template = templateFor(folder);
    if (bos === undefined || !template) return [];
    const printed = template.tokens.find((token) => token.text === 'bos_token' || token.text.includes(bos));
    return [
      {
        at: template.placeOf(printed),
        token: bos,
        severity: 'info',
        message: `The template prints ${quote(bos)} and the tokenizer adds one to plain text. That is the right set-up, and the files need no change. But if your code tokenizes a rendered chat, it gets two: pass add_special_tokens=False there.`,
        related: folder.facts('tokenizer')?.pipeline?.before.map((mention) => ({
          at: placeOf(mention),
          message: 'The post-processor adds it here.',
        })),
      },
    ];
  },
  harm: ['starts with two BOS', 'start with two BOS'],
  checkExamples: (examples, run) =>
    inScripts(examples, (example) => {
      const { bos, pad, closers } = run.signs;
      const [first, second] = example.ids;
      if (bos === undefined || first !== bos || second !== bos || bos === pad || closers.has(bos)) return undefined;
      return {
        fact: `The example starts with BOS twice, ${quoteFrom(run, example, 0, 3)}, and a served prompt has it once.`,
        remedy: 'Pass add_special_tokens=False where your script tokenizes the text from apply_chat_template.',
      };
    }),
};
