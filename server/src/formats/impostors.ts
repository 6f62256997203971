import { parseJson } from '../syntax/json/parser';
import { isFatal } from '../syntax/json/problems';
import { mergeMarksIn, type Strictness } from '../syntax/merge-marks';
import { entryOf } from '../text/collections';
import type { TextBuffer } from '../text/text-buffer';
import { encode } from '../text/utf8';
import type { FileProblem } from './problems';

const HEAD = { start: 0, end: 4096 };
const FENCE = /^\s*(```|~~~)[\w-]*\s*$/;
const VIEWER_WORD = /\b(\d+ lines|[\d.]+ ?(k|M|Ki|Mi)?B|\d+ bytes|raw|blame|history|copy|download|json)\b/i;
const GUTTER_LINE = /^\s*(\||\d+)\s*$/;
const GUTTER_PREFIX = /^\s*\d+(\s*[|:│] ?|\t| +(?=["{}[\]]))/;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', amp: '&', '#34': '"', '#39': "'", '#x27': "'" };

export const isLfsPointer = (head: string): boolean =>
  /^\uFEFF?version https:\/\/git-lfs\.github\.com\/spec\//.test(head);

/** What stands in the place of a text file, as its first bytes tell. */
export function impostor(text: TextBuffer, isJson: boolean): FileProblem | undefined {
  const head = text.slice(HEAD);
  const at = text.lineAround(0, 80);
  if (isLfsPointer(head)) return { cause: 'lfs-pointer', at };
  if (!/^\s*<(!doctype html|html|head)\b/i.test(head.replace(/<!--[^]*?-->/g, ''))) return undefined;
  // A browser that shows raw JSON saves it inside <pre>.
  const shown = isJson ? /<pre\b[^<>]*>\s*(\{[^<]*)<\/pre>/i.exec(text.toString())?.[1] : undefined;
  const json = shown?.replace(/&(#?\w+);/g, (entity, name: string) => entryOf(ENTITIES, name) ?? entity);
  return json && isWhole(json) ? { cause: 'pasted', at, json } : { cause: 'html', at };
}

/** For text that is not JSON: whether it is JSON with the trimmings of a code viewer or of Markdown. */
export function pastedJson(text: TextBuffer): FileProblem | undefined {
  const head = text.slice(HEAD).split(/\r?\n/);
  const opening = head.findIndex((line) => /^\s*\{/.test(line.replace(GUTTER_PREFIX, '')));
  if (opening < 0) return undefined;
  const marked = (pattern: RegExp) => head.filter((line) => pattern.test(line)).length >= Math.max(3, head.length / 3);
  const gutterLines = marked(GUTTER_LINE);
  const gutterPrefixes = marked(GUTTER_PREFIX);
  const header = head
    .slice(0, opening)
    .some((line) => FENCE.test(line) || (VIEWER_WORD.test(line) && !/^\s*(\/[/*]|#|")/.test(line)));
  if (!header && !gutterLines && !gutterPrefixes) return undefined;

  let lines = text.toString().split(/\r?\n/).slice(opening);
  if (gutterPrefixes) lines = lines.map((line) => line.replace(GUTTER_PREFIX, ''));
  lines = lines.slice(0, lines.findLastIndex((line) => /\}\s*$/.test(line)) + 1);
  // A bare number may be a list's last item, so numbers go only if the text is no JSON with them.
  const json = [lines.filter((line) => line.trim() !== '|'), withoutLineNumbers(lines)]
    .map((kept) => kept.join(text.lineBreak) + text.lineBreak)
    .find(isWhole);
  return { cause: 'pasted', at: text.lineAround(0, 80), json };
}

/** Drops the bare numbers that count up from the first. */
function withoutLineNumbers(lines: string[]): string[] {
  let expected = Number(lines.find((line) => /^\d+$/.test(line.trim())));
  const kept: string[] = [];
  for (const line of lines) {
    if (line.trim() === String(expected)) expected++;
    else kept.push(line);
  }
  return kept;
}

const isWhole = (json: string): boolean => !parseJson(encode(json)).syntaxProblems.some(isFatal);

/** git's conflict marks, in place of the text that was meant. */
export function mergeConflictIn(text: TextBuffer, strictness: Strictness): FileProblem | undefined {
  const whole = text.toString();
  const marks = mergeMarksIn(whole, strictness);
  const offsetOf = (units: number) => encode(whole.slice(0, units)).length;
  return (
    marks && {
      cause: 'merge-conflict',
      at: { start: offsetOf(marks.at.start), end: offsetOf(marks.at.end) },
      hunks: marks.hunks,
    }
  );
}
