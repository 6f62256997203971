import { exportedId } from '../../analysis/exports/exports';
import { isFree } from '../../analysis/placeholders/families';
import { Folder } from '../../folder/folder';
import type { Export } from '../../loaders/llama-cpp/export';
import { loadsOf } from '../../loaders/loads';
import { likewise, quote } from '../../text/wording';
import type { Rule } from '../rule';
import { sharingFinding } from '../support/reporting';
import { exportDrafts, type ExportFault, placeOfToken } from './export-drafts';

export const exportHidesToken: Rule = {
  name: 'export-hides-token',
  severity: 'info',
  when: "A token that is not special becomes a control token, and so vanishes from llama.cpp's output. The converter takes any added token of the form `<|…|>` for one.",
  quiet: 'It is a free placeholder, or it ends generation.',
  check: (folder) => exportDrafts(folder, (exported) => faultsIn(folder, exported)),
};

function faultsIn(folder: Folder, exported: Export): ExportFault[] {
  const hidden = loadsOf(folder)
    .main.added.tokens.values()
    .filter(({ content, flags }) => {
      const id = flags.special ? undefined : exportedId(folder, exported, content);
      return (
        id !== undefined &&
        exported.kindOf(id) === 'control' &&
        !exported.stopIds.includes(id) &&
        !isFree(folder, content)
      );
    });
  return sharingFinding(folder, hidden).map(([{ content }, ...others]) => ({
    at: placeOfToken(folder, content),
    token: content,
    others: others.map((other) => other.content),
    fact: `hides ${quote(content)} from llama.cpp's output, though it is not special.${likewise(others.length, 'token')}`,
    remedy: 'If your program must read it, give it a name without bars, or run llama.cpp with --special.',
  }));
}
