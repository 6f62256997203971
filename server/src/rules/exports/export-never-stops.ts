import { unheededEnd } from '../../analysis/exports/exports';
import { bestId } from '../../analysis/tokens/ids';
import { placeOf } from '../../analysis/tokens/mentions';
import { addStop } from '../../edits/config-ids';
import { setRole } from '../../edits/roles';
import { Folder } from '../../folder/folder';
import { stopIds, stopSetting } from '../../folder/generation';
import { tablesAreWhole } from '../../folder/slots';
import { FILE } from '../../formats/file-kinds';
import type { Export } from '../../loaders/llama-cpp/export';
import { loadsOf } from '../../loaders/loads';
import { overlaps } from '../../text/span';
import { quote } from '../../text/wording';
import type { Fix, Rule } from '../rule';
import { modelPlace } from '../support/reporting';
import { exportDrafts, type ExportFault } from './export-drafts';

export const exportNeverStops: Rule = {
  name: 'export-never-stops',
  severity: 'warning',
  when: 'The token that closes a reply does not end generation in llama.cpp. That stops on one eos token, and on a fixed list of names such as `<|im_end|>`. It does not read `generation_config.json`.',
  fixes: 'Make it the eos token.',
  check: (folder) => exportDrafts(folder, (exported) => faultsIn(folder, exported)),
};

function faultsIn(folder: Folder, exported: Export): ExportFault[] {
  const end = tablesAreWhole(folder) ? unheededEnd(folder, exported) : undefined;
  if (end === undefined) return [];
  const eos = loadsOf(folder).main.specials.roles.get('eos');
  const fact = `does not stop on ${quote(end)}, which ends a reply, so a chat in llama.cpp runs on past its end.`;
  const fault = { at: eos?.mention ? placeOf(eos.mention) : modelPlace(folder), token: end, fact };
  if (eos?.content === end)
    return [
      {
        ...fault,
        remedy: `Write ${bestId(folder, end)} alone as eos_token_id in ${FILE.modelConfig}, where the converter looks for it.`,
      },
    ];
  return [
    {
      ...fault,
      remedy: `Make it the eos token: llama.cpp does not read the list in ${FILE.generationConfig}.`,
      fixes: [makingEos(folder, end)],
    },
  ];
}

/** generate() goes on stopping on all that it stopped on. */
export const makingEos = (folder: Folder, end: string): Fix => ({
  title: `Make ${quote(end)} the eos token`,
  plan() {
    const plan = setRole(folder, 'eos', end);
    const setting = stopSetting(folder);
    const id = bestId(folder, end);
    if (id === undefined || setting?.node.type !== 'number' || stopIds(folder).includes(id)) return plan;
    const others = plan.edits.filter((edit) => edit.file !== setting.file || !overlaps(edit, setting.node));
    return { ...plan, edits: [...others, ...addStop(folder, id)] };
  },
});
