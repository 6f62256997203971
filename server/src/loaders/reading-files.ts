// What all targets have in common: they raise on a file that cannot be parsed, a wrong value or a broken merge.
import type { Folder } from '../folder/folder';
import type { FolderFile } from '../formats/binary-file';
import type { MergeCheck, Merges } from '../formats/merges';
import type { Pipeline } from '../formats/pipeline/pipeline';
import type { Parser, ValueProblem } from '../formats/problems';
import { TextFile } from '../formats/text-file';
import { Vocabulary } from '../formats/vocabulary';

export interface CheckedMerges {
  merges: Merges;
  vocabulary: Vocabulary;
  check: MergeCheck;
}

export const tripping = (problems: ValueProblem[], parsers: readonly Parser[]): ValueProblem[] =>
  problems.filter(({ raisesIn }) => raisesIn.some((reader) => parsers.includes(reader)));

export function checkedMerges(folder: Folder, vocabularyFiles: string[]): CheckedMerges | undefined {
  const facts = vocabularyFiles.map((name) => folder.factsOf(name));
  const vocabulary = facts[0]?.vocabulary;
  const merges = facts.at(-1)?.merges;
  if (!merges || !vocabulary || vocabulary.malformed.length || !facts.every(({ whole }) => whole)) return undefined;
  return { merges, vocabulary, check: merges.check(vocabulary) };
}

export const hasBrokenMerge = (checked: CheckedMerges | undefined, parsers: readonly Parser[]): boolean =>
  checked !== undefined &&
  checked.check.malformed.length +
    checked.check.stranded.length +
    (parsers.includes('rust') ? checked.check.otherForm.length : 0) >
    0;

/** What the files' form and values alone decide; nothing if they leave the way open. */
export function outcomeOfFiles(
  files: FolderFile[],
  parsers: readonly Parser[],
  failures: ValueProblem[],
): 'raises' | 'unknown' | undefined {
  const causes = files.map(({ facts }) => facts.fileProblem?.cause);
  if (causes.includes('too-large') || causes.includes('unopened')) return 'unknown';
  return files.some((file) => cannotParse(file, parsers)) || failures.some(({ late }) => !late) ? 'raises' : undefined;
}

function cannotParse(file: FolderFile, parsers: readonly Parser[]): boolean {
  const { fileProblem, syntaxProblems } = file.facts;
  if (fileProblem) return true;
  if (!(file instanceof TextFile) || !file.isJson) return false;
  const inRust = file.kind === 'tokenizer' && parsers.includes('rust');
  return file.hasBom || syntaxProblems.some(({ kind }) => inRust || (kind !== 'non-finite' && kind !== 'surrogate'));
}

/** The tokens that tokenizer.json's post-processor puts around a text. */
export const wrappingIn = ({ before, after }: Pipeline) => ({
  before: before.map(({ content }) => content),
  after: after.map(({ content }) => content),
});
