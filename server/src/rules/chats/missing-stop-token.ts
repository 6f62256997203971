import { templateFor } from '../../analysis/chat/chat';
import { sampleChat } from '../../analysis/chat/sample-chat';
import { generatesText, holdsText, stopFile, stopIds, stopSetting } from '../../folder/generation';
import { bestContent, bestId, isDefinedToken, writtenId } from '../../analysis/tokens/ids';
import { nameMentions, placeOf } from '../../analysis/tokens/mentions';
import { addStop } from '../../edits/config-ids';
import { setRole } from '../../edits/roles';
import type { Folder } from '../../folder/folder';
import { tablesAreWhole } from '../../folder/slots';
import { loadsOf } from '../../loaders/loads';
import { place } from '../../text/span';
import { list, quote } from '../../text/wording';
import type { Draft, Rule } from '../rule';

export const missingStopToken: Rule = {
  name: 'missing-stop-token',
  severity: 'warning',
  when: 'The token that ends an assistant turn is not among the IDs that `generate()` stops on, so a chat never stops. With no model config at hand, `eos_token` is compared, as info.',
  quiet:
    'The turn ends in plain text; the model does not generate (reward, classification, embedding); it is the eos token, which `config-id-mismatch` reports.',
  fixes: 'Add it to the stop list.',
  check(folder) {
    const ends = (tablesAreWhole(folder) && sampleChat(folder)?.turnEnds) || [];
    const [end] = ends;
    if (end === undefined || !isDefinedToken(folder, end) || !generatesText(folder)) return [];
    return stopFile(folder) ? againstStopList(folder, end, ends) : againstRole(folder, end, ends);
  },
};

function againstStopList(folder: Folder, end: string, ends: string[]): Draft[] {
  const file = stopFile(folder)!;
  const { whole, root } = folder.file(file)!.facts;
  const [stops, setting, id] = [stopIds(folder), stopSetting(folder), bestId(folder, end)];
  const stopsOn = (content: string) =>
    stops.some((stop) => stop === bestId(folder, content) || stop === writtenId(folder, content));
  // Where config.json says nothing, the model's class may have a default.
  if (!whole || !root || id === undefined || ends.some(stopsOn) || (!setting && file === folder.nameOf('modelConfig')))
    return [];
  if (setting && (holdsText(setting.node) || (setting.mentions.length === 0 && setting.node.type !== 'array')))
    return [];
  // That the stop IDs lack the eos token is config-id-mismatch's finding.
  if (stops.some((stop) => stop >= 0) && loadsOf(folder).main.specials.roles.get('eos')?.content === end) return [];
  const named = stops.map(
    (stop) => `${stop}${bestContent(folder, stop) === undefined ? '' : ` (${quote(bestContent(folder, stop)!)})`}`,
  );
  const marker = nameMentions(folder, end).find(({ kind }) => kind === 'template');
  return [
    {
      at: place(file, setting?.node ?? { start: root.start, end: root.start + 1 }),
      token: end,
      message: `The chat template ends a reply with ${quote(end)}, ID ${id}, but generate() stops ${stops.length ? `only on ${list(named)}` : 'on nothing'}, so a chat runs on past its end. Add ${id} to eos_token_id.`,
      related: [
        {
          at: marker ? placeOf(marker) : templateFor(folder)!.head,
          message: 'The template ends a reply with it.',
          sameFault: true,
        },
      ],
      fixes: [{ title: `Stop on ${quote(end)} too`, plan: () => ({ edits: addStop(folder, id) }) }],
    },
  ];
}

function againstRole(folder: Folder, end: string, ends: string[]): Draft[] {
  const eos = loadsOf(folder).main.specials.roles.get('eos');
  if (!eos?.mention || ends.includes(eos.content) || !isDefinedToken(folder, eos.content)) return [];
  return [
    {
      at: placeOf(eos.mention),
      token: end,
      severity: 'info',
      message: `The chat template ends a reply with ${quote(end)}, but eos_token is ${quote(eos.content)}. A chat stops only if the model's generation_config.json lists ${quote(end)}.`,
      fixes: [{ title: `Make ${quote(end)} the eos token`, plan: () => setRole(folder, 'eos', end) }],
    },
  ];
}
