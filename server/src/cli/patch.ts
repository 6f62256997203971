import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';
import { BinaryFile } from '../formats/binary-file';
import type { TextFile } from '../formats/text-file';
import { bytesOnDisk, type FileChange } from '../host/write';
import { endsOf, runsIn } from '../text/collections';
import { byStart, type Span, type Splice } from '../text/span';

const CONTEXT = 3;

const LF = 0x0a;

/** Bytes that no edit has touched: where they stood at first, and where they stand now. */
interface Kept {
  old: number;
  now: number;
  length: number;
}

interface Stretch {
  old: Span;
  now: Span;
}

function keptAfter(kept: Kept[], splices: Splice[]): Kept[] {
  const ordered = splices.toSorted(byStart);
  const result: Kept[] = [];
  let next = 0;
  let shift = 0;
  let cutUntil = 0;
  for (const { old, now, length } of kept) {
    const keepUntil = (end: number) => {
      const start = Math.max(now, cutUntil);
      if (end > start) result.push({ old: old + start - now, now: start + shift, length: end - start });
    };
    for (let splice; (splice = ordered[next]) && splice.start < now + length; next++) {
      const { start, end, text } = splice;
      keepUntil(start);
      shift += Buffer.byteLength(text) - (end - start);
      cutUntil = end;
    }
    keepUntil(now + length);
  }
  return result;
}

/** The whole lines that differ. The edits say where: comparing all lines of a large file would take ten seconds. */
function changedStretches(old: Buffer, now: Buffer, rounds: Splice[][], bom: Stretch): Stretch[] {
  const kept = rounds
    .reduce(keptAfter, [{ old: bom.old.end, now: 0, length: old.length - bom.old.end }])
    .map((run) => ({ ...run, now: run.now + bom.now.end }));
  const stretches: Stretch[] = [];
  let from = { old: 0, now: 0 };
  for (const run of kept) {
    const startsLine = (run.old === 0 || old[run.old - 1] === LF) && (run.now === 0 || now[run.now - 1] === LF);
    const bytes = old.subarray(run.old, run.old + run.length);
    const endsFile = run.old + run.length === old.length && run.now + run.length === now.length;
    const first = startsLine ? 0 : bytes.indexOf(LF) + 1 || run.length;
    const last = endsFile ? run.length : bytes.lastIndexOf(LF) + 1;
    if (first >= last) continue;
    stretches.push({ old: { start: from.old, end: run.old + first }, now: { start: from.now, end: run.now + first } });
    from = { old: run.old + last, now: run.now + last };
  }
  stretches.push({ old: { start: from.old, end: old.length }, now: { start: from.now, end: now.length } });
  return stretches.filter((stretch) => !slice(old, stretch.old).equals(slice(now, stretch.now)));
}

const slice = (bytes: Buffer, { start, end }: Span): Buffer => bytes.subarray(start, end);
/** The lines of a stretch, each marked as kept, removed or added. */
const compared = (old: string, now: string): string[] =>
  structuredPatch('', '', old, now, '', '', { context: Infinity }).hunks.flatMap(({ lines }) => lines);

const unchanged = (text: string): string[] => compared(text, '').map((line) => line.replace(/^-/, ' '));

function withContext(bytes: Buffer, { start, end }: Span): Span {
  for (let line = 0; line < CONTEXT; line++) {
    start = start < 2 ? 0 : bytes.lastIndexOf(LF, start - 2) + 1;
    end = bytes.indexOf(LF, end) + 1 || bytes.length;
  }
  return { start, end };
}

/** The lines of a unified diff of one file. `rounds` are the splices that changed it, one list after another. */
export function patchOf(file: string, { before, after }: FileChange, rounds: Splice[][]): string[] {
  if (before instanceof BinaryFile || after instanceof BinaryFile) return [`Binary files ${file} and ${file} differ`];

  const [old, now] = [before, after].map((side) => Buffer.from(side ? bytesOnDisk(side) : [])) as [Buffer, Buffer];
  const bomOf = (bytes: Buffer, side?: TextFile) => ({ start: 0, end: bytes.length - (side?.text.bytes.length ?? 0) });
  const stretches = changedStretches(old, now, rounds, { old: bomOf(old, before), now: bomOf(now, after) });
  const oldText = (start: number, end: number) => old.toString('utf8', start, end);
  const touch = (a: Stretch, b: Stretch) => withContext(old, a.old).end >= withContext(old, b.old).start;
  let counted = 0;
  let oldStart = 1;
  let growth = 0;
  const hunks = runsIn(stretches, touch).map((run) => {
    const { first, last } = endsOf(run);
    const { start, end } = withContext(old, { start: first.old.start, end: last.old.end });
    const lines = [
      ...run.flatMap((stretch, index) => [
        ...unchanged(oldText(run[index - 1]?.old.end ?? start, stretch.old.start)),
        ...compared(slice(old, stretch.old).toString(), slice(now, stretch.now).toString()),
      ]),
      ...unchanged(oldText(last.old.end, end)),
    ];
    for (; counted < start; counted++) if (old[counted] === LF) oldStart++;
    const countOf = (marks: RegExp) => lines.filter((line) => marks.test(line)).length;
    const hunk = {
      oldStart,
      oldLines: countOf(/^[ -]/),
      newStart: oldStart + growth,
      newLines: countOf(/^[ +]/),
      lines,
    };
    growth += hunk.newLines - hunk.oldLines;
    return hunk;
  });
  const names = {
    oldFileName: before ? file : '/dev/null',
    newFileName: file,
    oldHeader: undefined,
    newHeader: undefined,
  };
  return formatPatch({ ...names, hunks }, FILE_HEADERS_ONLY)
    .split('\n')
    .slice(0, -1);
}
