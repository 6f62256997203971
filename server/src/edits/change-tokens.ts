import { idOnlyMentions, nameMentions } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import { slotsById } from '../folder/slots';
import type { Mention, NameMention } from '../formats/mention';
import { groupBy, present } from '../text/collections';
import type { Edit } from '../text/span';
import { pieceEdits } from './pieces';
import { respell } from './spelling';

export interface TokenChange {
  content: string;
  /** Its written ID. Needed for `newId`, and for `copy`. */
  id?: number;
  /** For a text that stands more than once in its table or list: which of them is meant. */
  copy?: { index: number; total: number };
  newContent?: string;
  newId?: number;
}

/** Changes tokens' names or IDs in all their mentions, all at once, so names may be swapped. */
export function changeTokens(folder: Folder, changes: TokenChange[], skips?: (mention: Mention) => boolean): Edit[] {
  const edits: Edit[] = [];
  const writeId = ({ file, idAt }: Mention, id: number) =>
    idAt && edits.push({ file, start: idAt.start, end: idAt.end, text: String(id) });
  for (const [content, group] of groupBy(changes, (change) => change.content)) {
    const mentions = nameMentions(folder, content).filter((mention) => !skips?.(mention));
    const changeFor = chooser(group, mentions);
    for (const mention of mentions) {
      const { id, newContent, newId } = changeFor(mention) ?? {};
      if (newContent !== undefined && newContent !== content)
        edits.push(respell(folder.textOf(mention.file), mention, newContent));
      if (newId !== undefined && mention.id === id) writeId(mention, newId);
    }
    for (const { id, newId } of group) {
      if (newId === undefined || slotsById(folder).get(id ?? NaN)?.length !== 1) continue;
      for (const mention of idOnlyMentions(folder, id)) if (!skips?.(mention)) writeId(mention, newId);
    }
  }
  return [...edits, ...pieceEdits(folder, changes)];
}

/** Tells which of the changes to one text is meant for each of its mentions. */
function chooser(
  group: [TokenChange, ...TokenChange[]],
  mentions: NameMention[],
): (mention: NameMention) => TokenChange | undefined {
  const [first] = group;
  const byId = new Map(group.map((change) => [change.id, change]));
  if (!first.copy) return ({ id }) => byId.get(id) ?? first;
  const byCopy = new Map(group.map((change) => [change.copy?.index, change]));
  const lists = groupBy(
    mentions.filter(({ kind }) => kind === 'list'),
    ({ file, key }) => `${file} ${key}`,
  );
  const copyInList = new Map(
    [...lists.values()].flatMap((copies) =>
      copies.length > 1 ? copies.map((copy, index) => [copy, index] as const) : [],
    ),
  );
  return (mention) => {
    if (mention.kind === 'declaration' || mention.kind === 'vocabulary') return byId.get(mention.id);
    if (copyInList.has(mention)) return byCopy.get(copyInList.get(mention));
    // While one copy keeps the name, whatever else uses the name means that copy.
    return group.length === present(first.copy).total ? first : undefined;
  };
}
