import type { Mention, NameMention } from '../formats/facts';
import type { Folder } from '../model/folder';
import { idOnlyMentions, nameMentions } from '../model/mentions';
import { slotsById } from '../model/slots';
import { groupBy } from '../text/collections';
import type { Edit } from '../text/span';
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
    for (const mention of mentions) {
      const { id, newContent, newId } = changeFor(mention, group, mentions) ?? {};
      if (newContent !== undefined && newContent !== content)
        edits.push(respell(folder.textOf(mention.file), mention, newContent));
      if (newId !== undefined && mention.id === id) writeId(mention, newId);
    }
    for (const { id, newId } of group) {
      if (newId === undefined || slotsById(folder).get(id!)?.length !== 1) continue;
      for (const mention of idOnlyMentions(folder, id)) if (!skips?.(mention)) writeId(mention, newId);
    }
  }
  return edits;
}

function changeFor(
  mention: NameMention,
  group: [TokenChange, ...TokenChange[]],
  all: NameMention[],
): TokenChange | undefined {
  const { copy } = group[0];
  if (!copy) return group.find(({ id }) => id === mention.id) ?? group[0];
  if (mention.kind === 'declaration' || mention.kind === 'vocabulary') return group.find(({ id }) => id === mention.id);
  const siblings = all.filter(({ kind, file, key }) => kind === 'list' && file === mention.file && key === mention.key);
  if (siblings.length > 1) return group.find((change) => change.copy?.index === siblings.indexOf(mention));
  // While one copy keeps the name, whatever else uses the name means that copy.
  return group.length === copy.total ? group[0] : undefined;
}
