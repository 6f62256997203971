import { cutOffOf } from '../analysis/tokens/cut-off';
import { holesOf } from '../analysis/tokens/shifts';
import { fillVocabulary } from '../edits/entries';
import type { Folder } from '../folder/folder';
import type { MergeCheck, Merges } from '../formats/merges';
import type { Vocabulary } from '../formats/vocabulary';
import { loadsOf } from '../loaders/loads';
import { groupBy, hasItems, type NonEmpty } from '../text/collections';
import { inFile, place } from '../text/span';
import { count, likewise, quote } from '../text/wording';
import { type Draft, type Fix, type Rule, severityFor } from './rule';
import { moreAt } from './support/reporting';

export const brokenMerge: Rule = {
  name: 'broken-merge',
  severity: 'error',
  when: 'A merge is malformed, or its parts or its result are not in the vocabulary, or pairs and strings are mixed.',
  fixes:
    'Write the entry as the merges spell it; put a deleted entry back. Remove the merges of pruned tokens, only when `--rule` names this rule. A file that is cut off or mangled has no fix: fetch it again.',
  symptom: 'merge',
  check(folder) {
    const read = loadsOf(folder).all.flatMap((load) => {
      const found = load.merges;
      // That a vocabulary is empty is `cut-off-vocabulary`'s finding.
      return found && (load.vocabulary?.entries.count !== 0 || cutOffOf(folder)?.sign !== 'empty')
        ? [{ ...found, load }]
        : [];
    });
    return [...groupBy(read, ({ merges }) => merges)].flatMap(([merges, readers]) => {
      const [{ check, vocabulary }] = readers;
      const draft = broken(folder, merges, check, vocabulary);
      const harmed = readers
        .filter((reader) => draft || reader.load.parsers.includes('rust'))
        .map((reader) => reader.load.target);
      const found = draft ?? mixed(merges, check);
      return found && harmed.length ? [{ ...found, severity: severityFor(folder, harmed, 'error') }] : [];
    });
  },
};

function locate(merges: Merges, [first, ...others]: NonEmpty<number>) {
  const placeAt = (entry: number) => place(merges.file, merges.spanOf(entry));
  return { at: placeAt(first), related: moreAt(others.slice(0, 3).map(placeAt)) };
}

function broken(
  folder: Folder,
  merges: Merges,
  { malformed, stranded }: MergeCheck,
  vocabulary: Vocabulary,
): Draft | undefined {
  const text = folder.textOf(merges.file);
  const last = merges.entries.count - 1;
  const faulty = malformed.length ? malformed : stranded;
  if (!hasItems(faulty)) return undefined;
  const endsMidLine = merges.file.endsWith('.txt') && text.bytes.at(-1) !== 0x0a && faulty[0] === last;
  if (malformed.length || endsMidLine) {
    const located = locate(merges, faulty);
    const written = text
      .slice(located.at)
      .replace(/\s*\n\s*/g, ' ')
      .replace(/^"(.*)"$/, '$1');
    const cause = endsMidLine ? 'The file is cut off, and later merges are missing' : 'The file is mangled';
    const problem = written === '' ? 'This line is empty' : `${quote(written)} is no merge of two known parts`;
    return {
      ...located,
      message: `${problem}, so loading fails.${likewise(malformed.length + stranded.length - 1, 'merge')} ${cause}: fetch it again.`,
    };
  }
  const parts = merges.partsOf(faulty[0]);
  if (parts.length === 0) return undefined;
  const [left, right, made] = parts;
  const token = [left, right].find((part) => vocabulary.idOf(part) === undefined) ?? made;
  const plan = () => ({ edits: inFile(merges.file, merges.removals(stranded)) });
  return {
    ...locate(merges, faulty),
    token,
    others: merges.missingFrom(vocabulary),
    message: `The merge of ${quote(left)} and ${quote(right)} needs ${quote(token)}, which is not in ${vocabulary.label}, so loading fails.${likewise(stranded.length - 1, 'merge')} Put the token back, or, if it was pruned on purpose, remove the merge. If neither, fetch the files again.`,
    fixes: [
      ...puttingBack(folder, merges.missingFrom(vocabulary)),
      { title: `Remove ${count(stranded.length, 'merge')} of pruned tokens`, onRequest: true, plan },
    ],
  };
}

/** One missing text and one hole in the vocabulary belong together. */
function puttingBack(folder: Folder, [content, ...more]: string[]): Fix[] {
  const [id, ...moreHoles] = holesOf(folder);
  if (content === undefined || id === undefined || more.length + moreHoles.length > 0) return [];
  const plan = () => ({ edits: fillVocabulary(folder, [{ content, id }]), intent: { realigns: true } });
  return [{ title: `Put ${quote(content)} back as ID ${id}`, plan }];
}

function mixed(merges: Merges, { otherForm }: MergeCheck): Draft | undefined {
  if (!hasItems(otherForm)) return undefined;
  const message = `Merges are written both as "a b" and as ["a", "b"], so loading fails.${likewise(otherForm.length - 1, 'merge')} Write this one like the rest.`;
  return { ...locate(merges, otherForm), message };
}
