import { formMended } from '../edits/plan';
import type { Folder } from '../folder/folder';
import type { FolderFile } from '../formats/binary-file';
import { lostBracketIn } from '../syntax/json/lost-bracket';
import { lostMarksAt } from '../syntax/json/lost-mark';
import type { JsonProblem, Mendable } from '../syntax/json/problems';
import { groupBy } from '../text/collections';
import { inFile, place, type Span } from '../text/span';
import { skipSpaceBack } from '../text/utf8';
import { bare, count, likewise } from '../text/wording';
import type { Draft, Rule } from './rule';
import { checkedFiles, consequence, moreAt } from './support/reporting';

const MENDABLE: Record<Mendable, { problem: string; remedy: string; safe: boolean }> = {
  'trailing-comma': { problem: 'JSON allows no comma after the last entry', remedy: 'Remove the comma', safe: true },
  'extra-comma': { problem: 'This comma has no entry before it', remedy: 'Remove the comma', safe: true },
  'missing-comma': { problem: 'A comma is missing after this entry', remedy: 'Insert the comma', safe: true },
  literal: {
    problem: 'JSON has only true, false and null, in lower case',
    remedy: 'Write it as JSON does',
    safe: true,
  },
  quotes: { problem: 'JSON strings take straight double quotes', remedy: 'Use double quotes', safe: true },
  space: { problem: 'This is a typographic space, which JSON does not allow', remedy: 'Use plain spaces', safe: true },
  // The zero may stand for another digit, or be swapped with one.
  'leading-zero': { problem: 'A number in JSON cannot start with a zero', remedy: 'Remove the zero', safe: false },
  comment: { problem: 'JSON has no comments', remedy: 'Remove the comment', safe: false },
};

const RUST_ONLY = {
  'non-finite': 'This is no finite number, which the tokenizers library requires',
  surrogate: 'This string holds half of a surrogate pair',
};

export const jsonSyntax: Rule = {
  name: 'json-syntax',
  severity: 'error',
  when: 'The file is not JSON: comments, stray or missing commas, `True` or `None`, single or curly quotes, a lost quote or colon, cut off or empty. What can be read is still checked.',
  quiet: 'Only Python reads the file, and Python accepts it (`NaN`).',
  fixes:
    'Safe: commas, literals, quotes and spaces; put back a lost quote or colon, where only one place fits. Unsafe: remove a comment, or a leading zero.',
  check: (folder) => checkedFiles(folder).flatMap((file) => draftsFor(folder, file)),
};

function draftsFor(folder: Folder, file: FolderFile): Draft[] {
  const { syntaxProblems } = file.facts;
  if (syntaxProblems.length === 0) return [];
  const lost = lostMarkDraft(folder, file);
  if (lost) return [lost];
  // After a fatal problem the parser is guessing, so what it finds further on is left out.
  const fatal = syntaxProblems.findIndex(({ kind }) => kind === 'fatal');
  const certain = syntaxProblems
    .slice(0, fatal < 0 ? undefined : fatal + 1)
    .filter(({ kind }) => !(kind in RUST_ONLY) || file.kind === 'tokenizer');
  return [...groupBy(certain, ({ kind }) => kind).values()].map(([first, ...others]) => {
    const draft = { at: place(file.name, first), related: moreAt(others.map((problem) => place(file.name, problem))) };
    const say = (problem: string) => `${problem}, so ${consequence(folder, file)}.${likewise(others.length, 'place')}`;
    if (first.kind === 'fatal') {
      const { problem, at } = causeOf(folder, file, first);
      return {
        ...draft,
        at: place(file.name, at),
        message: `${problem}. As the file stands, ${consequence(folder, file)}. Mend it here, or undo the last edit.`,
      };
    }
    if (!('replacement' in first)) return { ...draft, message: say(RUST_ONLY[first.kind as keyof typeof RUST_ONLY]) };
    const { problem, remedy, safe } = MENDABLE[first.kind];
    const title = others.length ? `${remedy}, in ${count(others.length + 1, 'place')}` : remedy;
    const plan = () => formMended(inFile(file.name, [first, ...others].flatMap(repairOf)));
    // In a damaged file, what looks like a missing comma may be a missing bracket.
    return {
      ...draft,
      message: `${say(problem)} ${remedy}.`,
      fixes: [{ title, safe: safe && (fatal < 0 || first.kind !== 'missing-comma'), plan }],
    };
  });
}

const LOST = { quote: 'A quote is', quotes: 'Two quotes are', colon: 'A colon is' };

/** Without its quote, a token such as `#` or `,` reads as a comment or a stray comma, whose fixes would delete it. */
function lostMarkDraft(folder: Folder, file: FolderFile): Draft | undefined {
  const text = folder.textOf(file.name);
  const { root, syntaxProblems } = file.facts;
  const problem = syntaxProblems.find(
    (one) => one.kind === 'fatal' || (one.kind === 'comment' && /^\S+": ?\d+,?$/.test(text.slice(one))),
  );
  const marks = problem ? lostMarksAt(text, root, problem) : [];
  const [first] = marks;
  if (!problem || !first) return undefined;
  const isOnly = marks.length === 1;
  const title = `Put the ${first.mark} back`;
  return {
    at: place(file.name, problem),
    message: `${LOST[first.mark]} missing in this line, so ${consequence(folder, file)}. ${title}.`,
    fixes: marks.slice(0, MOST_PLACES).map(({ mended, splices, isSpaced }) => ({
      title: isOnly ? title : `Write ${bare(mended.trim())}`,
      safe: isOnly && !isSpaced && splices.length === 1,
      onRequest: !isOnly || undefined,
      plan: () => formMended(inFile(file.name, splices)),
    })),
  };
}

const MOST_PLACES = 3;

function causeOf(
  folder: Folder,
  { name, facts: { root } }: FolderFile,
  fatal: Span & { problem: string },
): { problem: string; at: Span } {
  const { bytes } = folder.textOf(name);
  const end = skipSpaceBack(bytes, bytes.length);
  const isEnded = bytes[end - 1] === 0x7d && bytes[end - 2] === 0x0a;
  const lost = root && isEnded ? lostBracketIn(bytes, root) : undefined;
  return lost && lost.after.end <= fatal.start
    ? { problem: `A closing ${lost.closer} is missing after this`, at: lost.after }
    : { problem: fatal.problem, at: fatal };
}

function repairOf(problem: JsonProblem) {
  if (!('replacement' in problem)) return [];
  const { start, end } = problem.repairAt ?? problem;
  return [{ start, end, text: problem.replacement }];
}
