import { entryOf } from '../../text/collections';

// The columns of a data file that are read.

export const SIDES = ['chosen', 'rejected'] as const;
export const MASKS = ['completion_mask', 'assistant_masks'];
export const POSITIONS = ['position_ids', 'input_pos'];
export const LENGTHS = ['seq_lengths', 'seq_lens'];
const OF_ONE_SIDE = ['input_ids', 'ids', 'labels', 'attention_mask'];

export const TOKEN_COLUMNS = [
  'input_ids',
  'labels',
  'attention_mask',
  ...MASKS,
  ...POSITIONS,
  ...LENGTHS,
  ...['prompt', ...SIDES].flatMap((side) => OF_ONE_SIDE.map((column) => `${side}_${column}`)),
];

export const holdsTokens = (has: (column: string) => boolean): boolean =>
  has('input_ids') || SIDES.every((side) => has(`${side}_input_ids`) || has(`${side}_ids`));

/** The columns that a trainer of texts reads, or that hold text which it would be wrong to leave out. */
const TEXT_COLUMNS =
  'messages conversations prompt completion text instruction input output system history chosen rejected tools chat_template_kwargs'.split(
    ' ',
  );

export const COLUMNS = [...TEXT_COLUMNS, ...TOKEN_COLUMNS];

/** The file's names for our columns, where they differ. */
export type ColumnNames = Record<string, string>;

/** Of a file's columns, those that are read, each with our name for it. */
export function columnsToRead(names: readonly string[], renamed: ColumnNames = {}): [theirs: string, ours: string][] {
  const taken = Object.values(renamed);
  const theirs = (ours: string) => entryOf(renamed, ours) ?? (taken.includes(ours) ? undefined : ours);
  const has = (ours: string) => names.some((name) => name === theirs(ours));
  return (holdsTokens(has) ? TOKEN_COLUMNS : TEXT_COLUMNS).filter(has).map((ours) => [theirs(ours) ?? ours, ours]);
}
