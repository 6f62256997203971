import { flagPlace } from '../../analysis/tokens/flags';
import { nameMentions } from '../../analysis/tokens/mentions';
import { formMended, type Plan } from '../../edits/plan';
import { apartIfIgnored, type TargetName } from '../../folder/configuration';
import type { Folder } from '../../folder/folder';
import type { FolderFile } from '../../formats/binary-file';
import type { FileKind } from '../../formats/file-kinds';
import { type Flag, type NameMention, withDefaults } from '../../formats/mention';
import type { ValueProblem } from '../../formats/problems';
import type { LibraryLoad } from '../../loaders/library-load';
import { loadsOf } from '../../loaders/loads';
import { nameTargets } from '../../loaders/targets';
import { groupBy, isDefined, mapAll, type NonEmpty, uniqueBy } from '../../text/collections';
import { inFile, place, type Place } from '../../text/span';
import { count, likewise } from '../../text/wording';
import { type Draft, type Related, severityFor } from '../rule';
import { entryRepair } from './entry-repairs';

const MOST_RELATED = 8;

/** The files whose form matters: all but the vocabulary files that no target reads. */
export function checkedFiles(folder: Folder): FolderFile[] {
  const read = loadsOf(folder).targeted.flatMap(({ vocabularyFiles }) => folder.filesNamed(vocabularyFiles));
  return [...new Set([...folder.documents, ...read])];
}

/** What a file that cannot be parsed leads to, as the end of a sentence. */
export function consequence(folder: Folder, { name, kind }: FolderFile): string {
  if (kind === 'modelConfig') return 'loading the model fails';
  if (kind === 'adapterConfig') return 'loading the adapter fails';
  if (kind === 'processorConfig' || kind === 'preprocessorConfig') return 'loading the processor fails';
  if (kind === 'generationConfig')
    return 'transformers passes over this file without a word, and generate() stops only on the IDs in config.json';
  const opened =
    loadsOf(folder).all.some(({ files }) => files.includes(name)) || !kind || !folder.nameOf('tokenizerConfig');
  return opened ? 'loading the tokenizer fails' : 'whatever opens this file fails';
}

/** The other places with the same fault: the first in each other file. */
export const alsoAt = (first: Place, places: Place[]): Related[] =>
  uniqueBy(places, ({ file }) => file)
    .filter(({ file }) => file !== first.file)
    .map((at) => ({ at, message: 'The same here.', sameFault: true, isCopy: true }));

/** Points at a flag in an entry, and at the copies that agree with it. */
export function onFlag(folder: Folder, mention: NameMention, flag: Flag): Pick<Draft, 'at' | 'related'> {
  const value = withDefaults(mention.flags)[flag];
  const copies = nameMentions(folder, mention.content).filter(({ object, flags }) => object && flags?.[flag] === value);
  const at = flagPlace(mention, flag);
  return {
    at,
    related: alsoAt(
      at,
      copies.map((copy) => flagPlace(copy, flag)),
    ),
  };
}

/** The tokens that share a finding: all of them, but for those that an `ignore` entry names. */
export const sharingFinding = <T extends { content: string }>(folder: Folder, tokens: T[]): NonEmpty<T>[] => [
  ...groupBy(tokens, ({ content }) => apartIfIgnored(folder.configuration, content)).values(),
];

/** Where the tokenizer's class is chosen. */
export const classPlace = (folder: Folder): Place =>
  firstSetting(folder, [
    ['tokenizerConfig', 'tokenizer_class'],
    ['modelConfig', 'model_type'],
  ]);

/** Where the model is named. Findings about its weights are shown there. */
export const modelPlace = (folder: Folder): Place =>
  firstSetting(folder, [
    ['adapterConfig', 'base_model_name_or_path'],
    ['modelConfig', 'model_type'],
  ]);

function firstSetting(folder: Folder, keys: [FileKind, string][]): Place {
  const places = keys.flatMap(([kind, key]) => folder.placeOfSetting(kind, key) ?? []);
  return places[0] ?? { file: folder.firstName, start: 0, end: 0 };
}

export const moreAt = (places: Place[]): Related[] =>
  places.slice(0, MOST_RELATED).map((at) => ({ at, message: 'Also here.' }));

/** One finding for each kind of wrong value in each file, naming the loaders that raise. */
export function valueDrafts(
  folder: Folder,
  wanted: (valueProblem: ValueProblem) => boolean,
  finish = (plan: Plan) => plan,
): Draft[] {
  return problemDrafts(folder, (load) => load.failures.filter(wanted), finish);
}

export function problemDrafts(
  folder: Folder,
  problemsOf: (load: LibraryLoad) => ValueProblem[],
  finish = (plan: Plan) => plan,
): Draft[] {
  const harmed = new Map<ValueProblem, TargetName[]>();
  for (const load of loadsOf(folder).all) {
    for (const valueProblem of problemsOf(load))
      harmed.set(valueProblem, [...(harmed.get(valueProblem) ?? []), load.target]);
  }
  return [...groupBy(harmed, ([{ file, group, start }]) => `${file}\n${group ?? start}`).values()].map((group) => {
    const valueProblems = mapAll(group, ([valueProblem]) => valueProblem);
    const [first, ...others] = valueProblems;
    const { file } = first;
    const [[, targets]] = group;
    const raise = targets.length > 1 ? 'raise' : 'raises';
    const { effect = `${nameTargets(targets)} ${raise} ${first.late ? 'on first use' : 'on loading'}` } = first;
    const [repair, ...more] = valueProblems.map((one) => one.repair ?? entryRepair(folder, one));
    const repairs = [repair, ...more].filter(isDefined);
    const plan = () =>
      finish(
        formMended(
          inFile(
            file,
            repairs.flatMap(({ splices }) => splices()),
          ),
        ),
      );
    const title =
      repairs.length > 1
        ? `${repair?.title}, and mend ${count(repairs.length - 1, 'more like it', 'more like it')}`
        : repair?.title;
    return {
      at: place(file, first),
      severity: severityFor(folder, targets, 'error'),
      message: `${first.problem}, so ${effect}.${likewise(others.length, 'place')} ${first.remedy}`,
      related: moreAt(others.map((other) => place(file, other))),
      fixes: repair && title ? [{ title, safe: repairs.every(({ safe }) => safe), plan }] : [],
    };
  });
}
