import { isDefined, neighbours } from '../../text/collections';
import { once } from '../../text/keeping';
import { type Span } from '../../text/span';
import { LENGTHS, MASKS, POSITIONS, SIDES } from './columns';
import { type Example, isTrained, type Labelled, NO_LOSS, NO_PADDING, stretchOf } from './example';
import { Signs } from './signs';

// The examples in a record of token IDs: its sides, its padding, and the borders of what was packed into it.

/** A record's lists of whole numbers, by our names for them. */
export type Lists = ReadonlyMap<string, Int32Array>;

/** Without a mask to tell, fewer repeats of a token that could end a text are taken for its end. */
const SHORTEST_GUESSED_PADDING = 3;

export type Unfit = { column: string; length: number; wanted: number };

export function examplesIn(lists: Lists, signs: Signs): Example[] | Unfit {
  const ids = lists.get('input_ids');
  if (ids) return examplesOf(ids, (column) => lists.get(column), signs);
  const idsOf = (side: string) => lists.get(`${side}_input_ids`) ?? lists.get(`${side}_ids`) ?? new Int32Array();
  const unpaddedOf = (side: string) =>
    idsOf(side).filter((_, index) => lists.get(`${side}_attention_mask`)?.[index] !== 0);
  const prompt = unpaddedOf('prompt');
  const examples: Example[] = [];
  for (const side of SIDES) {
    // TRL keeps the prompt apart, and LLaMA-Factory has it in both sides.
    const isApart = prompt.length > 0 && !lists.has(`${side}_labels`);
    const whole = isApart ? Int32Array.from([...prompt, ...unpaddedOf(side)]) : idsOf(side);
    const labels = isApart ? whole.slice().fill(NO_LOSS, 0, prompt.length) : undefined;
    const found = examplesOf(whole, (column) => (labels ? { labels }[column] : lists.get(`${side}_${column}`)), signs);
    if (!Array.isArray(found)) return { ...found, column: `${side}_${found.column}` };
    examples.push(...found.map((example) => ({ ...example, side })));
  }
  return examples;
}

function examplesOf(
  ids: Int32Array,
  listOf: (column: string) => Int32Array | undefined,
  signs: Signs,
): Example[] | Unfit {
  for (const column of ['labels', 'attention_mask', ...MASKS]) {
    const length = listOf(column)?.length ?? ids.length;
    if (length !== ids.length) return { column, length, wanted: ids.length };
  }
  const given = listOf('labels');
  const masks = MASKS.map(listOf).filter(isDefined);
  const whole = { ids, labels: given ?? ids.map((id, index) => (masks.every((mask) => mask[index]) ? id : NO_LOSS)) };
  const attention = listOf('attention_mask');
  const { start, end } = unpadded(whole, attention, signs);
  // The collator will make the labels, and gives padding none.
  if (!given) whole.labels.fill(NO_LOSS, 0, start).fill(NO_LOSS, end);
  const borders = bordersIn(
    { start, end },
    attention,
    POSITIONS.map(listOf).find(isDefined),
    LENGTHS.map(listOf).find(isDefined),
  );
  return neighbours([start, ...borders, end]).map(([from, to]) => {
    const own = stretchOf(whole, from, to);
    const survey = signs.survey(own);
    const padding = {
      before: from === start && start > 0 ? stretchOf(whole, 0, start) : NO_PADDING.before,
      after: to === end && end < ids.length ? stretchOf(whole, end) : NO_PADDING.after,
    };
    return {
      ids: own.ids,
      labels: own.labels,
      madeBy: 'script',
      padding,
      survey,
      replies: once(() => signs.repliesIn(own.ids, survey)),
    };
  });
}

function unpadded({ ids, labels }: Labelled, attention: Int32Array | undefined, signs: Signs): Span {
  const { length } = ids;
  let start = 0;
  let end = length;
  while (attention?.[start] === 0) start++;
  while (end > start && attention?.[end - 1] === 0) end--;
  const isStop = (index: number) => signs.closers.has(ids[index] ?? NaN);
  if (start > 0 || end < length) {
    // Where the pad token is EOS, careful scripts give the first of them a label.
    const isTaught = isStop(end) && isTrained(labels[end]) && !isTrained(labels[end + 1]);
    return { start, end: isTaught ? end + 1 : end };
  }
  const isPadding = (index: number, repeats: number) => {
    const id = ids[index];
    if (repeats >= length) return false;
    if (id === signs.pad && !isStop(index) && id !== signs.bos) return true;
    return (
      repeats >= SHORTEST_GUESSED_PADDING &&
      (id === signs.pad || isStop(index) || (id === 0 && !isTrained(labels[index])))
    );
  };
  while (start < length && ids[start] === ids[0]) start++;
  while (end > 0 && ids[end - 1] === ids[length - 1]) end--;
  return {
    start: isPadding(0, start) ? start - Number(ids[0] === signs.bos) : 0,
    end: isPadding(length - 1, length - end) ? end + Number(isStop(end)) : length,
  };
}

/** Where each example but the first starts. */
function bordersIn(
  { start, end }: Span,
  attention?: Int32Array,
  positions?: Int32Array,
  lengths?: Int32Array,
): number[] {
  const borders: number[] = [];
  if (lengths) {
    let next = start;
    for (const length of lengths) if (length > 0 && (next += length) < end) borders.push(next);
  } else if (positions && positions.length >= end) {
    for (let at = positions.indexOf(0, start + 1); at > 0 && at < end; at = positions.indexOf(0, at + 1))
      if (positions[at - 1] !== 0) borders.push(at);
  } else if (attention && attention[start] !== attention[end - 1]) {
    for (let at = start + 1; at < end; at++)
      if (attention[at] !== attention[at - 1] && attention[at] !== 0) borders.push(at);
  }
  return borders;
}
