import { idPlaceOf } from '../analysis/tokens/mentions';
import { isTypoFor } from '../analysis/tokens/stops';
import type { Folder } from '../folder/folder';
import { type IdSetting, stopFile, stopIds, stopSetting } from '../folder/generation';
import { FILE } from '../formats/file-kinds';
import { textSections } from '../formats/kinds/model-config';
import { get } from '../syntax/json/nodes';
import { insertEntries, replaceValue, Spacing } from '../syntax/json/splices';
import { type Edit, inFile, replace } from '../text/span';
import { setSettings } from './settings';

/** Writes an ID that is missing from a setting: over the one that was mistyped for it, or else as `writeId` does. */
export function mendId(folder: Folder, setting: IdSetting, id: number): Edit[] {
  const mistyped = setting.mentions.find((mention) => isTypoFor(folder, mention, id));
  return mistyped ? [replace(idPlaceOf(mistyped), String(id))] : writeId(folder, setting, id);
}

/** Writes an ID over a single one; a list gains it and keeps its entries. */
function writeId(folder: Folder, { file, node }: Pick<IdSetting, 'file' | 'node'>, id: number): Edit[] {
  const text = folder.textOf(file);
  if (node.type !== 'array')
    return text.slice(node) === String(id) ? [] : inFile(file, [replaceValue(node, String(id))]);
  const listed = node.items.some((item) => item.type === 'number' && item.value === id);
  return listed ? [] : inFile(file, insertEntries(text, node, [{ index: Infinity, text: String(id) }]));
}

/** Makes `generate()` stop on one more ID. */
export function addStop(folder: Folder, id: number): Edit[] {
  const setting = stopSetting(folder);
  if (!setting) return setSettings(folder, stopFile(folder) ?? FILE.generationConfig, [['eos_token_id', id]]);
  if (setting.node.type === 'array') return mendId(folder, setting, id);
  const text = folder.textOf(setting.file);
  const separator = new Spacing(text, setting.node, undefined).colon.endsWith(' ') ? ', ' : ',';
  return inFile(setting.file, [replaceValue(setting.node, `[${[...stopIds(folder), id].join(separator)}]`)]);
}

/** Writes a role's ID wherever the model's configs have its key, even as null. */
export function roleIdEdits(folder: Folder, role: string, id: number, oldId: number | undefined): Edit[] {
  return (['modelConfig', 'generationConfig'] as const).flatMap((kind) => {
    const source = folder.ofKind(kind);
    if (!source) return [];
    const sections = textSections(source.facts.root).slice(0, kind === 'modelConfig' ? undefined : 1);
    const nodes = sections.flatMap((section) => get(section, `${role}_token_id`) ?? []);
    const forced = sections
      .flatMap((section) => get(section, `forced_${role}_token_id`) ?? [])
      .filter((node) => node.type === 'number' && node.value === oldId);
    const mustStop = role === 'eos' && nodes.length === 0 && source.name === stopFile(folder);
    return mustStop
      ? addStop(folder, id)
      : [...nodes, ...forced].flatMap((node) => writeId(folder, { file: source.name, node }, id));
  });
}
