// What an ID in a list of stops stands for, where it is no marker.
import type { Folder } from '../../folder/folder';
import { slotsByContent, slotsOf } from '../../folder/slots';
import type { IdMention } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { BYTE_TOKENS } from '../../text/byte-level';
import { isOneKeystroke } from '../../text/near-match';
import { isDelimited } from '../../text/token-shape';
import { isPlaceholder } from '../placeholders/families';
import { mistypedValue } from './earlier';
import { bestContent } from './ids';

/** The ID is that of ordinary text, or of nothing. */
export function isNoMarker(folder: Folder, id: number): boolean {
  const content = bestContent(folder, id);
  if (content === undefined) return loadsOf(folder).known !== undefined;
  return !slotsByContent(folder).has(content) && (!isDelimited(content) || BYTE_TOKENS.includes(content));
}

/** The earlier version shows that `written` is a typo for `id`; or it is one keystroke from it, and no marker. */
export const isTypoFor = (folder: Folder, written: IdMention, id: number): boolean =>
  isOneKeystroke(String(written.id), String(id)) &&
  (isNoMarker(folder, written.id) || mistypedValue(folder, written, written.id) === String(id));

/** The ID that a stop was mistyped for: the earlier one, or the only named token that is one keystroke away. */
export function meantStop(folder: Folder, written: IdMention, listed: number[]): number | undefined {
  const earlier = mistypedValue(folder, written, written.id);
  if (earlier !== undefined) return Number(earlier);
  if (!isNoMarker(folder, written.id)) return undefined;
  const [only, ...more] = slotsOf(folder).filter(
    ({ content, id }) =>
      !listed.includes(id) && isOneKeystroke(String(written.id), String(id)) && !isPlaceholder(folder, content),
  );
  return more.length === 0 ? only?.id : undefined;
}
