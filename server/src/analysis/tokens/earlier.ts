import { Folder } from '../../folder/folder';
import { type Earlier, settingKey, type SettingName } from '../../folder/history';
import { type Slot, slotsOf } from '../../folder/slots';
import type { NameMention } from '../../formats/mention';
import { memoize } from '../../text/keeping';
import { isTypoOf } from '../../text/near-match';
import { looksLikePlaceholder } from '../placeholders/placeholder-names';
import { usesIn } from './mentions';

/** Ask only once something is wrong. Tokens of which none has kept its ID are another model's, and tell nothing. */
export const earlierOf = memoize((folder: Folder): Earlier | undefined => {
  const earlier = folder.history?.atHand ?? folder.history?.read();
  const slots = slotsOf(folder);
  const isRelated = slots.length === 0 || slots.some(({ content, id }) => earlier?.byContent.get(content)?.id === id);
  return isRelated ? earlier : undefined;
});

/** The earlier version shows that no hand has touched this name or its ID. */
export const isAsEarlier = (folder: Folder, { content, id }: Pick<Slot, 'content' | 'id'>): boolean =>
  earlierOf(folder)?.byContent.get(content)?.id === id;

/** The earlier version shows that this name was typed since. */
export const isNewName = (folder: Folder, content: string): boolean =>
  earlierOf(folder)?.byContent.has(content) === false;

/** A copy of this entry can be overwritten with no loss. A name is somebody's work until shown to be old; an ID is not. */
export const isUntyped = (folder: Folder, entry: Pick<Slot, 'content' | 'id'>, field: 'name' | 'id'): boolean =>
  isAsEarlier(folder, entry) ||
  (field === 'name' ? looksLikePlaceholder(entry.content, folder.configuration) : !earlierOf(folder));

/** What a role, a list or an ID setting held; nothing if that is not known. */
export const earlierValues = (folder: Folder, setting: SettingName): readonly (string | number)[] | undefined =>
  earlierOf(folder)?.settings.get(settingKey(setting));

/** The earlier version shows that this role or list named other tokens. */
export const isTouched = (folder: Folder, mention: NameMention): boolean =>
  earlierValues(folder, mention)?.includes(mention.content) === false;

/** The value that a setting has lost since, and for which `written` is a typo. */
export function mistypedValue(folder: Folder, setting: SettingName, written: string | number): string | undefined {
  const before = (earlierValues(folder, setting) ?? []).map(String);
  if (before.includes(String(written))) return undefined;
  const held = usesIn(folder)
    .filter((use) => settingKey(use) === settingKey(setting))
    .map(({ content, id }) => String(content ?? id));
  return before.find((value) => !held.includes(value) && isTypoOf(value, String(written)));
}
