import { templateFor } from '../../analysis/chat/chat';
import { sampleChat } from '../../analysis/chat/sample-chat';
import { printedAt, sampledTemplate } from '../../analysis/chat/sampler';
import { SAID, TWO_TURNS } from '../../analysis/chat/samples';
import { between, leadingMarker } from '../../analysis/chat/turns';
import { unheededEnd } from '../../analysis/exports/exports';
import { bestContent, bestId, isDefinedToken, writtenId } from '../../analysis/tokens/ids';
import { nameMentions, placeOf } from '../../analysis/tokens/mentions';
import { modelOf } from '../../analysis/weights/embedding';
import { addStop } from '../../edits/config-ids';
import { setRole } from '../../edits/roles';
import type { Folder } from '../../folder/folder';
import { generatesText, holdsText, stopFile, stopIds, stopSetting } from '../../folder/generation';
import { tablesAreWhole } from '../../folder/slots';
import { loadsOf } from '../../loaders/loads';
import { isSet } from '../../syntax/json/nodes';
import { isDefined } from '../../text/collections';
import { place } from '../../text/span';
import { list, quote } from '../../text/wording';
import { makingEos } from '../exports/export-never-stops';
import type { Draft, Rule } from '../rule';
import { modelPlace } from '../support/reporting';

export const missingStopToken: Rule = {
  name: 'missing-stop-token',
  severity: 'warning',
  when: "The token that ends an assistant turn is not among the IDs that `generate()` stops on, or no token ends it at all, so a chat never stops. An adapter generates with its base's stop IDs. Where no config gives any, it is info.",
  quiet:
    "The next turn opens with a stop token, as GLM's does; the model does not generate (reward, classification, embedding); it is the eos token, which `config-id-mismatch` reports.",
  fixes: 'Add it to the stop list. Where llama.cpp would not stop on it, make it the eos token too.',
  check(folder) {
    const ends = tablesAreWhole(folder) ? sampleChat(folder)?.turnEnds : undefined;
    if (!ends || !generatesText(modelOf(folder) ?? folder)) return [];
    const [end] = ends;
    if (end === undefined) return neverClosed(folder);
    if (!isDefinedToken(folder, end)) return [];
    const file = stopFile(folder);
    if (file) return againstStopList(folder, file, end, ends);
    return folder.base && stopIds(folder.base).length
      ? againstBase(folder, folder.base, end, ends)
      : againstRole(folder, end, ends);
  },
};

const describeStops = (folder: Folder, stops: number[]): string =>
  list(
    stops.map((stop) => {
      const content = bestContent(folder, stop);
      return content === undefined ? String(stop) : `${stop} (${quote(content)})`;
    }),
  );

function neverClosed(folder: Folder): Draft[] {
  const sampled = sampledTemplate(folder);
  const rendered = sampled?.sampler.render(TWO_TURNS);
  if (!sampled || !rendered || rendered.failure || !loadsOf(folder).known) return [];
  const { text } = rendered;
  const betweenTurns = between(text, SAID.reply, SAID.nextQuestion);
  const tail = sampled.sampler.after(SAID.nextReply, TWO_TURNS);
  // A marker that is no token is `template-token`'s to report.
  if (betweenTurns === undefined || tail === undefined || leadingMarker(tail)) return [];

  const model = modelOf(folder) ?? folder;
  const stops = stopIds(model);
  const eos = loadsOf(folder).main.specials.roles.get('eos')?.content;
  const stopTokens = [eos, ...stops.map((id) => bestContent(folder, id))].filter(isDefined);
  const stopsOnText = isSet(model.setting('generationConfig', 'stop_strings'));
  if (stopsOnText || stopTokens.some((token) => (betweenTurns + tail).includes(token))) return [];
  return [
    {
      at: printedAt(sampled.template, rendered, text.lastIndexOf(SAID.nextReply)),
      severity: stops.length ? 'warning' : 'info',
      message: `The chat template ends a reply with no stop token, so a model that is trained through it does not learn to stop. Print ${eos === undefined ? 'one' : 'eos_token'} after each reply.`,
    },
  ];
}

function againstBase(folder: Folder, base: Folder, end: string, ends: string[]): Draft[] {
  const stops = stopIds(base);
  const id = bestId(folder, end);
  if (id === undefined || ends.some((content) => stops.includes(bestId(folder, content) ?? NaN))) return [];
  return [
    {
      at: modelPlace(folder),
      token: end,
      message: `The chat template ends a reply with ${quote(end)}, ID ${id}, but an adapter generates with the stop IDs of its base: ${describeStops(folder, stops)}. So a chat runs on past its end. Pass eos_token_id=[${[...stops, id].join(', ')}] to generate(), and write that into generation_config.json when you merge.`,
    },
  ];
}

function againstStopList(folder: Folder, file: string, end: string, ends: string[]): Draft[] {
  const { whole, root } = folder.factsOf(file);
  const stops = stopIds(folder);
  const setting = stopSetting(folder);
  const id = bestId(folder, end);
  const stopsOn = (content: string) =>
    stops.some((stop) => stop === bestId(folder, content) || stop === writtenId(folder, content));
  // Where config.json says nothing, the model's class may have a default.
  if (!whole || !root || id === undefined || ends.some(stopsOn) || (!setting && file === folder.nameOf('modelConfig')))
    return [];
  if (setting && (holdsText(setting.node) || (setting.mentions.length === 0 && setting.node.type !== 'array')))
    return [];
  // That the stop IDs lack the eos token is config-id-mismatch's finding.
  if (stops.some((stop) => stop >= 0) && loadsOf(folder).main.specials.roles.get('eos')?.content === end) return [];
  const exported = loadsOf(folder).conversion?.result;
  const isLostInExport = exported !== undefined && unheededEnd(folder, exported) === end;
  const marker = nameMentions(folder, end).find(({ kind }) => kind === 'template');
  const inTemplate = marker ? placeOf(marker) : templateFor(folder)?.head;
  return [
    {
      at: place(file, setting?.node ?? { start: root.start, end: root.start + 1 }),
      token: end,
      message: `The chat template ends a reply with ${quote(end)}, ID ${id}, but generate() stops ${stops.length ? `only on ${describeStops(folder, stops)}` : 'on nothing'}, so a chat runs on past its end. Add ${id} to eos_token_id.`,
      related: inTemplate && [{ at: inTemplate, message: 'The template ends a reply with it.', sameFault: true }],
      fixes: [
        ...(isLostInExport ? [makingEos(folder, end)] : []),
        { title: `Stop on ${quote(end)} too`, plan: () => ({ edits: addStop(folder, id) }) },
      ],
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
