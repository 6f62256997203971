import { exportsOf } from '../../analysis/exports/exports';
import { placeOf } from '../../analysis/tokens/mentions';
import { Folder } from '../../folder/folder';
import type { Export } from '../../loaders/llama-cpp/export';
import { loadsOf } from '../../loaders/loads';
import { nameExport } from '../../phrases/exports';
import { groupBy } from '../../text/collections';
import type { Place } from '../../text/span';
import { list } from '../../text/wording';
import type { Draft } from '../rule';
import { modelPlace } from '../support/reporting';

export interface ExportFault extends Omit<Draft, 'message'> {
  /** What follows the export's name. Exports of which the same is true share a finding. */
  fact: string;
  /** What mends the folder. */
  remedy: string;
  /** The remedy is in how llama.cpp is run. */
  needsNoExport?: boolean;
}

/** A fault that only a file has is not the folder's: the file is stale. */
export function exportDrafts(folder: Folder, faultsOf: (exported: Export) => ExportFault[]): Draft[] {
  const all = exportsOf(folder).flatMap((exported) => faultsOf(exported).map((fault) => ({ exported, ...fault })));
  const isFolderJudged = loadsOf(folder).conversion?.result !== undefined;
  return [...groupBy(all, ({ fact }) => fact).values()].map(
    ([{ exported, fact, remedy, needsNoExport, ...draft }, ...others]) => {
      const files = others.map((other) => nameExport(other.exported));
      const lead = `${nameExport(exported)} ${fact}${files.length ? ` The same holds for ${list(files)}.` : ''}`;
      const again = needsNoExport ? '' : ' Then export again.';
      if (exported.file === undefined) return { ...draft, message: `${lead} ${remedy}${files.length ? again : ''}` };
      const advice = isFolderJudged
        ? 'The folder would now export without this fault, so export it again.'
        : remedy + again;
      return { ...draft, fixes: [], isMendedLater: true, message: `${lead} ${advice}` };
    },
  );
}

/** Where a token is declared, or else where the model is named. */
export function placeOfToken(folder: Folder, content: string): Place {
  const source = loadsOf(folder).main.added.tokens.get(content)?.source;
  return source ? placeOf(source) : modelPlace(folder);
}
