import { reasoningTagsIn } from '../../analysis/chat/turns';
import { endOfWords, type Example, firstTrainedIn, isTrained } from '../../analysis/dataset/example';
import { type TrainingRun } from '../../analysis/dataset/training-run';
import { quote } from '../../text/wording';
import { type Flaw, type Rule } from '../rule';
import { inScripts, quoteFrom } from './wording';

export const maskMisplaced: Rule = {
  name: 'mask-misplaced',
  severity: 'warning',
  when: 'The labels start inside a reply, or the questions are trained and the replies are not.',
  quiet:
    "The whole chat is trained; only the last reply is; the role's header is; only the reasoning is masked, or a prefill such as `Answer:`.",
  harm: ['has a misplaced mask', 'have a misplaced mask'],
  checkExamples: (examples, run) =>
    inScripts(examples, (example) => inverted(example, run) ?? startsLate(example, run)),
};

function inverted(example: Example, run: TrainingRun): Flaw | undefined {
  const { ids, labels } = example;
  const { signs } = run;
  const replies = example.replies().filter(({ first, last }) => last > first + 1);
  const [reply] = replies;
  // The line break after a header may count as the question's.
  if (!reply || replies.some((one) => firstTrainedIn(example, one.first + 1, endOfWords(one)) >= 0)) return undefined;
  const asked = labels
    .subarray(0, reply.first)
    .filter((label, index) => isTrained(label) && !signs.isAdded(ids[index]));
  if (run.habits?.areBlocks || asked.length < 4) return undefined;
  return {
    cause: 'inverted',
    fact: `The question is trained, and the reply ${quoteFrom(run, example, reply.first, endOfWords(reply))} is not, so the model learns to ask.`,
    remedy: 'Turn the mask round: -100 goes on the prompt, as in labels[:len(prompt_ids)] = -100.',
  };
}

function startsLate(example: Example, run: TrainingRun): Flaw | undefined {
  const { signs } = run;
  for (const reply of example.replies()) {
    const start = firstTrainedIn(example, reply.first, endOfWords(reply));
    let from = start;
    while (from > reply.first && !signs.isAdded(example.ids[from - 1])) from--;
    if (start - from < 2 && (from === start || signs.textOf(example.ids[from] ?? NaN).trim() === '')) continue;
    const words = example.ids.subarray(from, start);
    const masked = signs.decode(words);
    const said = masked
      .slice(
        reasoningTagsIn(masked)
          .map(({ 0: tag, index }) => index + tag.length)
          .at(-1),
      )
      .trim();
    if (said === '' || said.endsWith(':')) continue;
    return {
      fact: `The labels start inside a reply, so the model never learns to begin with ${quote(said)}.`,
      remedy:
        "Your script's count of the prompt's tokens is too high. Tokenize the prompt just as the whole text, with add_special_tokens=False and without padding or EOS.",
    };
  }
  return undefined;
}
