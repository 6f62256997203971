import { endOfWords, type Example, firstTrainedIn, isTrained, type ReplySpan } from './example';
import { type TrainingRun } from './training-run';

/** Why the model does not learn to stop after an example's last trained reply. `at` is the index of its end. */
export interface OpenEnding {
  kind: 'masked' | 'missing' | 'cut';
  at: number;
}

/** Without a header to tell, what follows a masked prompt is the reply. */
function lastTrainedReply(example: Example, { signs }: TrainingRun): ReplySpan | undefined {
  const { ids, labels, survey } = example;
  const replies = example.replies();
  if (replies.length > 0)
    return replies.findLast(
      (reply) =>
        firstTrainedIn(example, reply.first, endOfWords(reply)) >= 0 &&
        (reply.isClosed || reply.last > reply.first + 1),
    );
  const last = labels.findLastIndex(isTrained);
  const first = firstTrainedIn(example);
  const closer = survey.notable.find(
    (index) => index >= last && index <= last + 1 && signs.closers.has(ids[index] ?? NaN),
  );
  const isPlainText = first < 2;
  return first < 0 || (isPlainText && closer !== ids.length - 1)
    ? undefined
    : { first, last: closer ?? last, isClosed: closer !== undefined };
}

export function endingOf(example: Example, run: TrainingRun): OpenEnding | undefined {
  const { signs, habits, cut } = run;
  const { ids, labels } = example;
  const reply = lastTrainedReply(example, run);
  if (!reply) return undefined;
  const { last: at, isClosed } = reply;
  // Some trainers label the token after a reply as EOS, or add one after the template's own closer.
  if ([0, 1, 2, -1, -2].some((step) => signs.closers.has(labels[at + step] ?? NaN))) return undefined;
  if (isClosed) return { kind: 'masked', at };
  // The model may stop on a token that the folder does not list, as after a tool call.
  if (
    habits?.areBlocks ||
    (signs.isAdded(ids[at]) &&
      signs.added.tokens.get(signs.added.contentOf(ids[at] ?? NaN) ?? '')?.flags.special &&
      ids.length < (habits?.cutAt ?? 0))
  )
    return undefined;
  const isCut = at === ids.length - 1 && (ids.length >= (habits?.cutAt ?? Infinity) || ids.length === cut.at);
  return { kind: isCut ? 'cut' : 'missing', at };
}
