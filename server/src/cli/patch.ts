import { diffArrays } from 'diff';
import { BinaryFile } from '../formats/binary-file';
import type { TextFile } from '../formats/text-file';
import { bytesOnDisk, type FileChange } from '../host/write';
import { itemAt, lastOf } from '../text/collections';
import { byStart, type Span, type Splice } from '../text/span';

const CONTEXT = 3;
/** Past this many lines, a changed stretch is shown as removed and added, whole. */
const LONGEST_COMPARED = 2000;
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
    for (; next < ordered.length && itemAt(ordered, next).start < now + length; next++) {
      const { start, end, text } = itemAt(ordered, next);
      keepUntil(start);
      shift += Buffer.byteLength(text) - (end - start);
      cutUntil = end;
    }
    keepUntil(now + length);
  }
  return result;
}

/** The whole lines that differ. The edits say where, so the time does not depend on the rest of the file. */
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
const linesOf = (bytes: Buffer, span: Span): string[] =>
  slice(bytes, span)
    .toString()
    .match(/[^\n]*\n|[^\n]+/g) ?? [];
const marked = (mark: string, lines: string[]): string[] => lines.map((line) => mark + line);

function compared(removed: string[], added: string[]): string[] {
  if (removed.length + added.length > LONGEST_COMPARED) return [...marked('-', removed), ...marked('+', added)];
  return diffArrays(removed, added).flatMap((part) => marked(part.added ? '+' : part.removed ? '-' : ' ', part.value));
}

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
  const hunks: { span: Span; stretches: Stretch[] }[] = [];
  for (const stretch of changedStretches(old, now, rounds, { old: bomOf(old, before), now: bomOf(now, after) })) {
    const span = withContext(old, stretch.old);
    const last = hunks.at(-1);
    if (!last || last.span.end < span.start) hunks.push({ span, stretches: [] });
    lastOf(hunks).span.end = span.end;
    lastOf(hunks).stretches.push(stretch);
  }

  let counted = 0;
  let oldLine = 1;
  let growth = 0;
  const body = hunks.flatMap(({ span, stretches }) => {
    const unchanged = (start: number, end: number) => marked(' ', linesOf(old, { start, end }));
    const lines = [
      ...stretches.flatMap((stretch, index) => [
        ...unchanged(stretches[index - 1]?.old.end ?? span.start, stretch.old.start),
        ...compared(linesOf(old, stretch.old), linesOf(now, stretch.now)),
      ]),
      ...unchanged(lastOf(stretches).old.end, span.end),
    ];
    for (; counted < span.start; counted++) if (old[counted] === LF) oldLine++;
    const [oldCount, newCount] = ['+', '-'].map((other) => lines.filter((line) => line[0] !== other).length) as [
      number,
      number,
    ];
    const range = (first: number, count: number) => `${count ? first : first - 1},${count}`;
    const header = `@@ -${range(oldLine, oldCount)} +${range(oldLine + growth, newCount)} @@`;
    growth += newCount - oldCount;
    return [
      header,
      ...lines.flatMap((line) => (line.endsWith('\n') ? line.slice(0, -1) : [line, '\\ No newline at end of file'])),
    ];
  });
  return [`--- ${before ? file : '/dev/null'}`, `+++ ${file}`, ...body];
}
