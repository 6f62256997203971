import { formMended, type Plan } from '../edits/plan';
import { withDefaults, type Defect, type Flag, type NameMention } from '../formats/facts';
import type { SourceFile } from '../formats/source-file';
import { defectsOf } from '../model/failures';
import { flagPlace } from '../model/flags';
import type { Folder } from '../model/folder';
import { loadsOf, targetLoads } from '../model/load';
import { nameMentions } from '../model/mentions';
import { nameTargets, type Target } from '../model/targets';
import { groupBy, uniqueBy } from '../text/collections';
import { inFile, place, type Place } from '../text/span';
import { count, likewise } from '../text/wording';
import { severityFor, type Related, type Report } from './rule';

const MOST_RELATED = 8;

/** The files whose form matters: all but the vocabulary files that no target reads. */
export function checkedFiles(folder: Folder): SourceFile[] {
  const read = targetLoads(folder).flatMap(({ vocabularyFiles }) => vocabularyFiles.map((name) => folder.file(name)!));
  return [...new Set([...folder.documents, ...read])];
}

/** What a file that cannot be parsed leads to, as the end of a sentence. */
export function consequence(folder: Folder, { name, kind }: SourceFile): string {
  if (kind === 'generationConfig' || kind === 'modelConfig') return 'loading the model fails';
  const opened =
    loadsOf(folder).some(({ files }) => files.includes(name)) || !kind || !folder.nameOf('tokenizerConfig');
  return opened ? 'loading the tokenizer fails' : 'whatever opens this file fails';
}

/** The other places with the same fault: the first in each other file. */
export const alsoAt = (first: Place, places: Place[]): Related[] =>
  uniqueBy(places, ({ file }) => file)
    .filter(({ file }) => file !== first.file)
    .map((at) => ({ at, message: 'The same here.', sameFault: true, isCopy: true }));

/** Points at a flag in an entry, and at the copies that agree with it. */
export function onFlag(folder: Folder, mention: NameMention, flag: Flag): Pick<Report, 'at' | 'related'> {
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

export const moreAt = (places: Place[]): Related[] =>
  places.slice(0, MOST_RELATED).map((at) => ({ at, message: 'Also here.' }));

/** One finding for each kind of defect in each file, naming the loaders that raise. */
export function defectReports(
  folder: Folder,
  wanted: (defect: Defect) => boolean,
  finish = (plan: Plan) => plan,
): Report[] {
  const harmed = new Map<Defect, Target[]>();
  for (const load of loadsOf(folder)) {
    for (const defect of defectsOf(folder, load).filter(wanted))
      harmed.set(defect, [...(harmed.get(defect) ?? []), load.target]);
  }
  return [...groupBy(harmed.keys(), ({ file, group, start }) => `${file}\n${group ?? start}`).values()].map(
    (defects) => {
      const [first, ...others] = defects;
      const { file, repair } = first;
      const targets = harmed.get(first)!;
      const raise = targets.length > 1 ? 'raise' : 'raises';
      const repairs = defects.flatMap((defect) => defect.repair ?? []);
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
        message: `${first.problem}, so ${nameTargets(targets)} ${raise} ${first.late ? 'on first use' : 'on loading'}.${likewise(others.length, 'place')} ${first.remedy}`,
        related: moreAt(others.map((other) => place(file, other))),
        fixes: repair && title ? [{ title, safe: repairs.every(({ safe }) => safe), plan }] : [],
      };
    },
  );
}
