import { decodedText } from '../analysis/tokens/decoded-text';
import type { Folder } from '../folder/folder';
import type { Encoding } from '../folder/probes';
import type { LibraryLoad } from '../loaders/library-load';
import { unitOffsets } from '../syntax/jinja/runtime/str';
import { zip } from '../text/collections';
import type { Place, Span } from '../text/span';

export interface Piece {
  id: number;
  token: string;
  /** The text that it stands for, where the vocabulary spells it otherwise. */
  text: string;
  kind: 'special' | 'added' | 'plain' | 'broken';
  /** The character that it is only some bytes of. */
  partOf?: string;
  isTrained?: boolean;
  /** It lies past the length that a trainer cuts rows at. */
  isCut?: boolean;
  isPadding?: boolean;
  /** The part of the template that printed its start. */
  at?: Place;
}

export interface Note {
  level: 'warning' | 'info';
  message: string;
}

/** The library's offsets, in UTF-16 units. */
export function spansOf(text: string, { offsets }: Pick<Encoding, 'offsets'>): Span[] {
  const unitOf = unitOffsets(text);
  return offsets.map(([start, end]) => ({ start: unitOf(start), end: unitOf(end) }));
}

export function piecesOf(
  folder: Folder,
  { added }: LibraryLoad,
  whole: string,
  { ids, tokens }: Pick<Encoding, 'ids' | 'tokens'>,
  spans: Span[],
): Piece[] {
  return zip(zip(ids, tokens), spans).map(([[id, token], { start, end }]) => {
    const flags = added.tokens.get(added.contentOf(id) ?? '')?.flags;
    const text = decodedText(folder, token) ?? token;
    const isPart = !flags && /\\x[89A-F][\dA-F]|^<0x[89A-F].>$/.test(text);
    const partOf = isPart ? whole.slice(start, end).trim() : undefined;
    return { id, token, text, partOf, kind: !flags ? 'plain' : flags.special ? 'special' : 'added' };
  });
}
