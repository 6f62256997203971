import { repliesOf } from '../../analysis/dataset/said';
import { count, grouped } from '../../text/wording';
import type { Rule } from '../rule';

export const replyCut: Rule = {
  name: 'reply-cut',
  severity: 'warning',
  when: 'The cut takes the token that closes a reply, so the row teaches the model not to stop. It is info if the cut falls between two replies, or in a `text` row.',
  quiet: 'The cut takes only what follows the last closing token.',
  checkRow(row) {
    const { maxLength = Infinity } = row.trainer.settings;
    for (const example of row.examples.filter(({ ids }) => ids.length > maxLength)) {
      const replies = repliesOf(row, example);
      const reply = replies.find(({ last }) => last >= maxLength);
      if (!reply) continue;

      const lead = `The row has ${count(example.ids.length, 'token')}, and the cut at ${grouped(maxLength)} takes`;
      const flaw = { path: reply.path, isCut: true, remedy: 'Raise the length, or shorten the row.' };
      if (row.shape === 'text')
        return { ...flaw, severity: 'info', fact: `${lead} the end of its text, with the eos token.` };
      if (reply.first < maxLength)
        return { ...flaw, fact: `${lead} the end of a reply, so it teaches the model not to stop.` };
      return reply === replies[0]
        ? { ...flaw, fact: `${lead} the whole reply, so it teaches neither to answer nor to stop.` }
        : { ...flaw, severity: 'info', fact: `${lead} its later replies, which are never trained.` };
    }
    return undefined;
  },
};
