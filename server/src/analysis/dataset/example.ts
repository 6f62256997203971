import { type JsonPath } from './shapes';

// What the model is trained on, whoever made it. The rules about labels see only this.

/** The label of a token that gets no loss. */
export const NO_LOSS = -100;

export interface Labelled {
  ids: Int32Array;
  /** As many as there are IDs. */
  labels: Int32Array;
}

export interface ReplySpan {
  /** The index of its first token. */
  first: number;
  /** That of the token that closes it; without one, of its last token. */
  last: number;
  isClosed: boolean;
  /** A text without turns counts as one reply. */
  isPlainText?: boolean;
  /** Where it stands in a record of texts. */
  path?: JsonPath;
}

/** Where its own words end, before the closer. */
export const endOfWords = ({ last, isClosed }: ReplySpan): number => (isClosed ? last : last + 1);

/** One chat or text, without its padding. A packed record holds several, and a preference record two. */
export interface Example extends Labelled {
  /** `trl`: we made it from texts, as TRL would. `script`: the user's own code did. */
  madeBy: 'trl' | 'script';
  side?: 'chosen' | 'rejected';
  padding: { before: Labelled; after: Labelled };
  survey: Survey;
  replies(): ReplySpan[];
}

const NOTHING: Labelled = { ids: new Int32Array(), labels: new Int32Array() };
export const NO_PADDING = { before: NOTHING, after: NOTHING };

export const stretchOf = ({ ids, labels }: Labelled, start: number, end?: number): Labelled => ({
  ids: ids.subarray(start, end),
  labels: labels.subarray(start, end),
});

export const isTrained = (label: number | undefined): boolean => label !== undefined && label !== NO_LOSS;

/** The index of the first trained token in a range, or -1. */
export function firstTrainedIn({ labels }: Labelled, start = 0, end = labels.length): number {
  for (let index = start; index < end; index++) if (labels[index] !== NO_LOSS) return index;
  return -1;
}

export function countTrained({ labels }: Labelled): number {
  let trained = 0;
  for (let index = 0; index < labels.length; index++) if (labels[index] !== NO_LOSS) trained++;
  return trained;
}

export interface Survey {
  trained: number;
  /** How many labels are not their own token. */
  mislabelled: number;
  /** The first ID that no token has. */
  tokenless: number | undefined;
  /** The indexes of the notable tokens. */
  notable: number[];
}
