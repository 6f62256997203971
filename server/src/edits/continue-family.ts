import { type Family, familyOf, isFree } from '../analysis/placeholders/families';
import { isDefinedToken } from '../analysis/tokens/ids';
import { idPlaceOf } from '../analysis/tokens/mentions';
import type { PastedBlock } from '../analysis/tokens/pastes';
import { nextId } from '../analysis/tokens/shifts';
import type { Folder } from '../folder/folder';
import { type Slot, slotsOf } from '../folder/slots';
import type { NameMention } from '../formats/mention';
import { firstOf, itemAt, lastOf } from '../text/collections';
import { replace } from '../text/span';
import { idRange, quote } from '../text/wording';
import { declareTokens, insertInto, removeMentions } from './entries';
import { flagsOfFamily } from './fill-gap';
import { memberChanges, planOf } from './member-changes';
import { nameAfter } from './placeholder-name';
import type { Action, SizedAction } from './plan';
import { respell } from './spelling';

/** Placeholders that were pasted again at the end of a table are meant as more slots: they get the next names and IDs. */
export function continueFamily(folder: Folder, blocks: [PastedBlock, ...PastedBlock[]]): Action[] {
  const [{ entries }] = blocks;
  const family = familyOf(folder, entries[0].content);
  if (!family || entries.some(({ content }) => familyOf(folder, content) !== family)) return [];
  const first = firstOf(family.members);
  const last = lastOf(family.members);
  const firstId = nextId(folder) ?? (lastOf(slotsOf(folder)).id === last.id ? last.id + 1 : undefined);
  const endsTable = ({ table, entries: pasted }: PastedBlock) => pasted.at(-1) === table.entries.at(-1);
  if (firstId === undefined || Number(first.digits) > Number(last.digits) || !blocks.every(endsTable)) return [];
  const flags = flagsOfFamily(family);
  const tokens = entries.map((_, index) => ({ content: nameAfter(family, index + 1), id: firstId + index, flags }));
  const names = tokens.map(({ content }) => content);
  if (names.some((name) => isDefinedToken(folder, name))) return [];

  const plan = () => {
    const rewritten = blocks.flatMap(({ entries: pasted }) =>
      pasted.flatMap((entry, index) => [
        respell(folder.textOf(entry.file), entry, itemAt(names, index)),
        replace(idPlaceOf(entry), String(firstId + index)),
      ]),
    );
    const others = folder.tables.filter((table) => !blocks.some((block) => block.table === table));
    return {
      edits: [...rewritten, ...others.flatMap((table) => insertInto(folder, table, tokens))],
      intent: { frees: names, realigns: true },
    };
  };
  const range = names.length > 1 ? `${quote(firstOf(names))} to ${quote(lastOf(names))}` : quote(firstOf(names));
  return [{ title: `Continue the numbering: ${range}, ${idRange(firstId, firstId + names.length - 1)}`, plan }];
}

/** Gives placeholders that repeat a name the next names of their family. No other entry changes. */
export function renameRepeats(folder: Folder, family: Family, repeats: NameMention[]): SizedAction[] {
  const repeated = new Set(repeats.map(({ id, content }) => `${id} ${content}`));
  const members = family.members.filter(({ id, content }) => repeated.has(`${id} ${content}`));
  if (members.length === 0) return [];
  const plan = () => {
    const names = new Map(members.map((member, index) => [member, nameAfter(family, index + 1)]));
    return planOf(
      folder,
      memberChanges(family.members, (member) => ({ newContent: names.get(member) })),
    );
  };
  const title =
    members.length > 1
      ? `Give the ${members.length} repeats new names`
      : `Rename the repeat to ${quote(nameAfter(family, 1))}`;
  return [{ title, size: members.length, plan }];
}

/** Gives a free placeholder that shares its ID the next one after all tokens. No other entry changes. */
export function moveToEnd(folder: Folder, slot: Slot): SizedAction[] {
  const { content, declarations } = slot;
  const id = nextId(folder);
  if (id === undefined || !isFree(folder, content)) return [];
  const flags = flagsOfFamily(familyOf(folder, content));
  const plan = () => ({
    edits: [...removeMentions(folder, declarations), ...declareTokens(folder, [{ content, id, flags }])],
    intent: { frees: [content], realigns: true },
  });
  return [{ title: `Give ${quote(content)} the next free ID, ${id}`, size: 1, plan }];
}
