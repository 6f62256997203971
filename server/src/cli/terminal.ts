import type * as StringWidth from 'string-width';
import { itemAt } from '../text/collections';
import { visible } from '../text/wording';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, cyan: 36 };
export type Style = keyof typeof CODES;

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const coloured = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && TERM !== 'dumb');

export const paint = (style: Style, text: string): string => (coloured ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text);

export const paintDiffLine = (line: string): string =>
  line.startsWith('+') ? paint('green', line) : line.startsWith('-') ? paint('red', line) : line;
export const print = (text: string): void => void process.stdout.write(`${text}\n`);

export const stackLines = (stack: string | undefined): string[] =>
  stack?.split('\n').map((line) => `  ${visible(line)}`) ?? [];

export function warn(message: string, stack?: string): void {
  process.stderr.write([`tokenizer-lens: ${visible(message)}`, ...stackLines(stack), ''].join('\n'));
}

/** One line that the next one replaces, on a terminal only. An empty text takes it away. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY && TERM !== 'dumb') process.stderr.write(`\r\x1b[K${visible(text).slice(-70)}`);
}

/** JSON leaves the C1 controls and the bidirectional marks raw, and terminals obey them. */
export const printJsonText = (json: string): void =>
  print(
    json.replace(
      /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
  );

export const printJson = (value: unknown, indent = 2): void => printJsonText(JSON.stringify(value, null, indent));

/** The columns that a text takes in a terminal. */
export function widthOf(text: string): number {
  if (/^[ -~…]*$/.test(text)) return text.length;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Loading its emoji is half the start of a command.
  return (require('string-width') as typeof StringWidth).default(text);
}

/** Lines of cells, each column as wide as its widest cell. */
export function table(rows: string[][]): string[] {
  const widths =
    rows[0]?.map((_, column) =>
      rows.reduce((most, row) => Math.max(most, Math.min(48, widthOf(itemAt(row, column)))), 0),
    ) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell + ' '.repeat(Math.max(0, itemAt(widths, column) - widthOf(cell))))
      .join('  ')
      .trimEnd(),
  );
}
