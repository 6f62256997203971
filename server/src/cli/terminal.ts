import { styleText } from 'node:util';
import type * as StringWidth from 'string-width';
import { zip } from '../text/collections';
import { visible } from '../text/wording';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'blue' | 'cyan';

const { NO_COLOR, FORCE_COLOR, TERM, GITHUB_ACTIONS } = process.env;
// Node 20 would style a text wherever it goes.
const coloured = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && TERM !== 'dumb');

export const paint = (style: Style, text: string): string =>
  coloured ? styleText(style, text, { validateStream: false }) : text;

export const paintDiffLine = (line: string): string =>
  line.startsWith('+') ? paint('green', line) : line.startsWith('-') ? paint('red', line) : line;

/** `##[` starts a command of GitHub's runner anywhere in a line, and `::` one of its newer syntax at the start. */
export const forLog = (text: string): string => text.replaceAll('##[', '## [').replace(/^(\s*):(?=:)/gm, '$1: ');

/** The runner obeys whatever is printed, in any format. */
const guarded = (text: string): string => (GITHUB_ACTIONS ? forLog(text) : text);

/** For what a program reads: annotations, JSON and patches. */
export const printExactly = (text: string): void => void process.stdout.write(`${text}\n`);
export const print = (text: string): void => printExactly(guarded(text));

export const stackLines = (stack: string | undefined): string[] =>
  stack?.split('\n').map((line) => `  ${visible(line)}`) ?? [];

export function warn(message: string, stack?: string): void {
  process.stderr.write(forLog([`tokenizer-lens: ${visible(message)}`, ...stackLines(stack), ''].join('\n')));
}

/** One line that the next one replaces, on a terminal only. An empty text takes it away. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY && TERM !== 'dumb') process.stderr.write(`\r\x1b[K${visible(text).slice(-70)}`);
}

/** JSON leaves the C1 controls and the bidirectional marks raw, and terminals obey them, as GitHub's log does `##[`. */
export const printJsonText = (json: string): void =>
  printExactly(
    json.replace(
      /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|(?<=#)#(?=\[)/g,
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
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, Math.min(48, widthOf(cell)))));
  return rows.map((row) =>
    zip(row, widths)
      .map(([cell, width]) => cell + ' '.repeat(Math.max(0, width - widthOf(cell))))
      .join('  ')
      .trimEnd(),
  );
}
