// One quote or colon that is gone from a line. Each place where it may have stood is tried, and the parser decides.
import { uniqueBy } from '../../text/collections';
import type { Span, Splice } from '../../text/span';
import { TextBuffer } from '../../text/text-buffer';
import { encode, skipSpace, skipSpaceBack } from '../../text/utf8';
import { cursorAt, type JsonNode } from './nodes';
import { parseJson } from './parser';

export interface LostMark {
  mark: 'quote' | 'quotes' | 'colon';
  splices: Splice[];
  /** The line as it would be. */
  mended: string;
  /** Spaces stand where the quote would go, so they may belong to the text. */
  isSpaced: boolean;
}

const LONGEST_LINE = 64 * 1024;
/** How far from either end of the problem a mark is looked for. */
const REACH = 120;

type Insertion = Pick<LostMark, 'mark'> & { offsets: number[] };

/** The marks that each mend the line of a problem. */
export function lostMarksAt(text: TextBuffer, root: JsonNode | undefined, problem: Span): LostMark[] {
  const span = text.lineAround(problem.start, LONGEST_LINE);
  if (span.end - span.start >= LONGEST_LINE) return [];
  const line = text.slice(span);
  const opener = openerAt(root, span.start);
  const following = text.lineAround(skipSpace(text.bytes, span.end), REACH);
  const next = following.start > span.start ? text.slice(following) : '';
  const parses = (candidate: string) => {
    const head = encode(opener + candidate);
    return parseJson(encode(`${opener}${candidate}\n${next}`)).syntaxProblems.every(({ start }) => start > head.length);
  };
  if (parses(line)) return [];

  const ends = [problem.start, Math.min(problem.end, span.end)].map(
    (end) => text.slice({ start: span.start, end }).length,
  );
  const indents = [next, text.slice(text.lineAround(skipSpaceBack(text.bytes, span.start), REACH))].map(indentOf);
  const found = insertionsIn(line)
    .filter(({ offsets }) => offsets.some((offset) => ends.some((end) => Math.abs(offset - end) <= REACH)))
    .flatMap(({ mark, offsets }): LostMark[] => {
      const character = mark === 'colon' ? ':' : '"';
      const mended = offsets.reduceRight((all, offset) => all.slice(0, offset) + character + all.slice(offset), line);
      if (!parses(mended)) return [];
      const before = line.slice(0, offsets[0]);
      const isSpaced = before.trim() === '' ? !indents.includes(before) : /:\s{2,}$/.test(before);
      const starts = offsets.map((offset) => span.start + encode(line.slice(0, offset)).length);
      return [{ mark, mended, isSpaced, splices: starts.map((start) => ({ start, end: start, text: character })) }];
    });
  const single = found.filter(({ splices }) => splices.length === 1);
  return uniqueBy(single.length ? single : found, ({ mended }) => mended);
}

const indentOf = (line: string): string => line.slice(0, line.length - line.trimStart().length);

/** The bracket of the container that an offset stands in. The text before a problem is sound, so the tree can tell. */
function openerAt(root: JsonNode | undefined, offset: number): string {
  if (!root || offset <= root.start) return '';
  const { parent, node } = cursorAt(root, offset);
  const container = node?.type === 'table' && node.start < offset ? node : parent;
  return container?.type === 'object' || (container?.type === 'table' && container.entries.shape === 'ids') ? '{' : '[';
}

function insertionsIn(line: string): Insertion[] {
  const each = (mark: LostMark['mark'], pattern: RegExp) =>
    [...line.matchAll(pattern)].map(({ index }) => ({ mark, offsets: [index] }));
  // A name that was typed with no quotes at all, as a key or as a token's text.
  const bare = [...line.matchAll(/(?<=^\s*)[^\s"]+(?=:\s)|(?<=^\s*|:\s*)<[^\s"]+>(?=,?\s*$)/g)];
  return [
    ...each('colon', /(?<=")/g),
    ...each('quote', /(?<=(^|[{[,:])\s{0,80})(?=\S)|(?=[:,}\]])|(?<=\S)(?=\s*$)/g),
    ...bare.map(({ 0: name, index }): Insertion => ({ mark: 'quotes', offsets: [index, index + name.length] })),
  ];
}
