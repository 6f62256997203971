import { idOnlyMentions, nameMentions } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import { slotsById } from '../folder/slots';
import type { Mention } from '../formats/mention';
import { groupBy } from '../text/collections';
import type { Edit } from '../text/span';
import { pieceEdits } from './pieces';
import { respell } from './spelling';

export interface TokenChange {
  content: string;
  /** Its written ID. Needed for `newId`. */
  id?: number;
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
    const byId = new Map(group.map((change) => [change.id, change]));
    for (const mention of mentions) {
      const { id, newContent, newId } = byId.get(mention.id) ?? group[0];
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
