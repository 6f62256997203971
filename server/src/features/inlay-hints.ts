import { DECODER_KEY, type Mention } from '../formats/facts';
import type { Folder } from '../model/folder';
import { knownLoad } from '../model/load';
import { mentionsIn } from '../model/mentions';
import { bestContent, bestId } from '../model/slots';
import { overlaps, type Span } from '../text/span';
import { bare } from '../text/wording';

export interface Hint {
  offset: number;
  label: string;
}

const MOST_HINTS = 1000;

/** The ID after a token's name, and the token after an ID, within the visible range. */
export function inlayHints(folder: Folder, file: string, range: Span): Hint[] {
  const mentions = mentionsIn(folder).filter((mention) => mention.file === file && overlaps(mention.entry, range));
  return [...mentions.flatMap((mention) => hintFor(folder, mention)), ...positions(folder, file, range)].slice(
    0,
    MOST_HINTS,
  );
}

function hintFor(folder: Folder, { kind, key, content, id, nameAt, idAt }: Mention): Hint[] {
  if (content === undefined) {
    const token = bestContent(folder, id!);
    return token === undefined ? [] : [{ offset: idAt!.end, label: bare(token, 40) }];
  }
  const loaded = bestId(folder, content);
  if (loaded === undefined || loaded === id || (kind === 'post-processor' && id === undefined)) return [];
  if (id === undefined) return [{ offset: nameAt!.end + (kind === 'template' ? 0 : 1), label: String(loaded) }];
  // In added_tokens_decoder the ID is a key, and the hint goes after its quote.
  return knownLoad(folder) ? [{ offset: idAt!.end + (key === DECODER_KEY ? 1 : 0), label: `loads as ${loaded}` }] : [];
}

/** Where an ID is an entry's position, it is written nowhere. */
function positions(folder: Folder, file: string, range: Span): Hint[] {
  const { vocabulary } = folder.file(file)!.facts;
  if (!vocabulary || vocabulary.format === 'json' || !overlaps(vocabulary.span, range)) return [];
  const [first, last] = [range.start, range.end].map((offset) =>
    Math.max(0, vocabulary.rows.rowAt(offset - vocabulary.span.start)),
  ) as [number, number];
  return Array.from({ length: Math.min(last - first + 1, vocabulary.rows.count, MOST_HINTS) }, (_, index) => {
    const { nameAt, id, quoting } = vocabulary.declarationAt(first + index);
    return { offset: nameAt.end + quoting.length, label: String(id) };
  });
}
