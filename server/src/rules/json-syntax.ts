import { formMended } from '../edits/plan';
import type { SourceFile } from '../formats/source-file';
import type { Fault, Slip } from '../json/faults';
import type { Folder } from '../model/folder';
import { groupBy } from '../text/collections';
import { inFile, place } from '../text/span';
import { count, likewise } from '../text/wording';
import { checkedFiles, consequence, moreAt } from './reporting';
import type { Report, Rule } from './rule';

const SLIPS: Record<Slip, { problem: string; remedy: string; safe: boolean }> = {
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
  comment: { problem: 'JSON has no comments', remedy: 'Remove the comment', safe: false },
};

const RUST_ONLY = {
  'non-finite': 'NaN and Infinity are not JSON',
  surrogate: 'This string holds half of a surrogate pair',
};

export const jsonSyntax: Rule = {
  name: 'json-syntax',
  severity: 'error',
  when: 'The file is not JSON: comments, stray or missing commas, `True` or `None`, single or curly quotes, conflict markers, cut off or empty. What can be read is still checked.',
  quiet: 'Only Python reads the file, and Python accepts it (`NaN`).',
  fixes: 'Safe: commas, literals, quotes and spaces. Unsafe: remove a comment.',
  check: (folder) => checkedFiles(folder).flatMap((file) => reportsFor(folder, file)),
};

function reportsFor(folder: Folder, file: SourceFile): Report[] {
  const { faults } = file.facts;
  if (faults.length === 0) return [];
  // After real damage the parser is guessing, so what it finds further on is left out.
  const damage = faults.findIndex(({ kind }) => kind === 'damage');
  const certain = faults
    .slice(0, damage < 0 ? undefined : damage + 1)
    .filter(({ kind }) => !(kind in RUST_ONLY) || file.kind === 'tokenizer');
  return [...groupBy(certain, ({ kind }) => kind).values()].map(([first, ...others]) => {
    const report = { at: place(file.name, first), related: moreAt(others.map((fault) => place(file.name, fault))) };
    const say = (problem: string) => `${problem}, so ${consequence(folder, file)}.${likewise(others.length, 'place')}`;
    if (first.kind === 'damage')
      return { ...report, message: `${first.problem}. As the file stands, ${consequence(folder, file)}.` };
    if (!('replacement' in first)) return { ...report, message: say(RUST_ONLY[first.kind as keyof typeof RUST_ONLY]) };
    const { problem, remedy, safe } = SLIPS[first.kind];
    const title = others.length ? `${remedy}, in ${count(others.length + 1, 'place')}` : remedy;
    const plan = () => formMended(inFile(file.name, [first, ...others].flatMap(repairOf)));
    // In a damaged file, what looks like a missing comma may be a missing bracket.
    return {
      ...report,
      message: `${say(problem)} ${remedy}.`,
      fixes: [{ title, safe: safe && (damage < 0 || first.kind !== 'missing-comma'), plan }],
    };
  });
}

function repairOf(fault: Fault) {
  if (!('replacement' in fault)) return [];
  const { start, end } = fault.repairAt ?? fault;
  return [{ start, end, text: fault.replacement }];
}
