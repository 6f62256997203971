import { bestContent, bestId } from '../analysis/tokens/ids';
import { mentionsIn } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import type { Mention } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { overlaps, type Span, touches } from '../text/span';
import { bare } from '../text/wording';
import { placeholderRuns } from './outline';

export interface Hint {
  offset: number;
  label: string;
}

const MOST_HINTS = 1000;
const LONGEST_LINE = 300;

/** The ID after a token's name, and the token after an ID, within the visible range. */
export function inlayHints(folder: Folder, file: string, range: Span): Hint[] {
  const mentions = mentionsIn(folder).filter((mention) => mention.file === file && overlaps(mention.entry, range));
  const hints = [...mentions.flatMap((mention) => hintFor(folder, mention)), ...positions(folder, file, range)];
  return [...hints.slice(0, MOST_HINTS), ...runHeads(folder, file, range)];
}

/** A folded run shows only its first line, so that line says what follows. */
function runHeads(folder: Folder, file: string, range: Span): Hint[] {
  const text = folder.textOf(file);
  return placeholderRuns(folder, file)
    .filter(({ start }) => touches(range, start))
    .map(({ start, end, summary }) => ({ end, offset: text.lineAround(start, LONGEST_LINE).end, summary }))
    .filter(({ end, offset }) => offset < end && (text.bytes[offset] === 0x0a || text.bytes[offset] === 0x0d))
    .map(({ offset, summary }) => ({ offset, label: `▸ ${summary}` }));
}

function hintFor(folder: Folder, { kind, table, content, id, nameAt, idAt }: Mention): Hint[] {
  if (content === undefined) {
    const token = bestContent(folder, id);
    return token === undefined ? [] : [{ offset: idAt.end, label: bare(token, 40) }];
  }
  const loaded = bestId(folder, content);
  if (loaded === undefined || loaded === id || (kind === 'post-processor' && id === undefined)) return [];
  if (id === undefined) return [{ offset: nameAt.end + (kind === 'template' ? 0 : 1), label: String(loaded) }];
  // In added_tokens_decoder the ID is a key, and the hint goes after its quote.
  return idAt && loadsOf(folder).known
    ? [{ offset: idAt.end + (table === 'config' ? 1 : 0), label: `loads as ${loaded}` }]
    : [];
}

/** Where an ID is an entry's position, it is written nowhere. */
function positions(folder: Folder, file: string, range: Span): Hint[] {
  const { vocabulary } = folder.factsOf(file);
  if (!vocabulary || vocabulary.format === 'json' || !overlaps(vocabulary.span, range)) return [];
  const [first, last] = [range.start, range.end].map((offset) => Math.max(0, vocabulary.entryAt(offset))) as [
    number,
    number,
  ];
  return Array.from({ length: Math.min(last - first + 1, vocabulary.entries.count, MOST_HINTS) }, (_, index) => {
    const { nameAt, id, quoting } = vocabulary.declarationAt(first + index);
    return { offset: nameAt.end + quoting.length, label: String(id) };
  });
}
