import { stopFile, stopIds, stopSetting, type IdSetting } from '../folder/generation';
import type { Folder } from '../folder/folder';
import { textSections } from '../formats/kinds/model-config';
import { get } from '../syntax/json/nodes';
import { insertEntries, layoutOf, replaceValue } from '../syntax/json/splices';
import { inFile, type Edit } from '../text/span';
import { setSettings } from './settings';

/** Writes an ID over a single one; a list gains it and keeps its entries. */
export function writeId(folder: Folder, { file, node }: Pick<IdSetting, 'file' | 'node'>, id: number): Edit[] {
  const text = folder.textOf(file);
  if (node.type !== 'array')
    return text.slice(node) === String(id) ? [] : inFile(file, [replaceValue(node, String(id))]);
  const listed = node.items.some((item) => item.type === 'number' && item.value === id);
  return listed ? [] : inFile(file, insertEntries(text, node, [{ index: Infinity, text: String(id) }]));
}

/** Makes `generate()` stop on one more ID. */
export function addStop(folder: Folder, id: number): Edit[] {
  const setting = stopSetting(folder);
  if (!setting) return setSettings(folder, stopFile(folder)!, [['eos_token_id', id]]);
  if (setting.node.type === 'array') return writeId(folder, setting, id);
  const separator = layoutOf(
    folder.textOf(setting.file),
    textSections(folder.file(setting.file)!.facts.root)[0]!,
  ).colon.endsWith(' ')
    ? ', '
    : ',';
  return inFile(setting.file, [replaceValue(setting.node, `[${[...stopIds(folder), id].join(separator)}]`)]);
}

/** Writes a role's ID wherever the model's configs have its key, even as null. */
export function roleIdEdits(folder: Folder, role: string, id: number, oldId: number | undefined): Edit[] {
  return (['modelConfig', 'generationConfig'] as const).flatMap((kind) => {
    const source = folder.ofKind(kind);
    const sections = textSections(source?.facts.root).slice(0, kind === 'modelConfig' ? undefined : 1);
    const nodes = sections.flatMap((section) => get(section, `${role}_token_id`) ?? []);
    const forced = sections
      .flatMap((section) => get(section, `forced_${role}_token_id`) ?? [])
      .filter((node) => node.type === 'number' && node.value === oldId);
    const mustStop = role === 'eos' && nodes.length === 0 && source && source.name === stopFile(folder);
    return mustStop
      ? addStop(folder, id)
      : [...nodes, ...forced].flatMap((node) => writeId(folder, { file: source!.name, node }, id));
  });
}
