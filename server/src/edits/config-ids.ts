import { bestContent } from '../analysis/tokens/ids';
import type { Folder } from '../folder/folder';
import { type IdSetting, stopFile, stopIds, stopSetting } from '../folder/generation';
import { slotsByContent } from '../folder/slots';
import { textSections } from '../formats/kinds/model-config';
import { loadsOf } from '../loaders/loads';
import { get, integerOf, type JsonArray, type JsonNode } from '../syntax/json/nodes';
import { insertEntries, layoutOf, replaceValue } from '../syntax/json/splices';
import { firstOf, present } from '../text/collections';
import { isOneKeystroke } from '../text/near-match';
import { type Edit, inFile } from '../text/span';
import { isDelimited } from '../text/token-shape';
import { setSettings } from './settings';

/** An ID in a list of stops that is one keystroke from the missing one, and belongs to ordinary text or to nothing. */
const mistypedAs = (folder: Folder, { items }: JsonArray, id: number): JsonNode | undefined =>
  items.find((item) => {
    const other = integerOf(item);
    const content = other === undefined ? undefined : bestContent(folder, other);
    const isMarker =
      content === undefined ? !loadsOf(folder).known : slotsByContent(folder).has(content) || isDelimited(content);
    return other !== undefined && !isMarker && isOneKeystroke(String(other), String(id));
  });

/** Writes an ID that is missing from a setting: over the one that was mistyped for it, or else as `writeId` does. */
export function mendId(folder: Folder, setting: Pick<IdSetting, 'file' | 'node'>, id: number): Edit[] {
  const mistyped = setting.node.type === 'array' ? mistypedAs(folder, setting.node, id) : undefined;
  return writeId(folder, mistyped ? { ...setting, node: mistyped } : setting, id);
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
  if (!setting) return setSettings(folder, present(stopFile(folder)), [['eos_token_id', id]]);
  if (setting.node.type === 'array') return mendId(folder, setting, id);
  const separator = layoutOf(
    folder.textOf(setting.file),
    firstOf(textSections(folder.existing(setting.file).facts.root)),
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
      : [...nodes, ...forced].flatMap((node) => writeId(folder, { file: present(source).name, node }, id));
  });
}
