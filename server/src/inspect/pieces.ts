import { decodedText } from '../analysis/tokens/decoded-text';
import type { Folder } from '../folder/folder';
import type { Encoding } from '../folder/probes';
import { loadsOf } from '../loaders/loads';
import { unitOffsets } from '../syntax/jinja/runtime/str';
import type { Place, Span } from '../text/span';

export interface Piece {
  id: number;
  token: string;
  /** The text that it stands for, where the vocabulary spells it otherwise. */
  text: string;
  kind: 'special' | 'added' | 'plain' | 'broken';
  isTrained?: boolean;
  /** The part of the template that printed its start. */
  at?: Place;
}

export interface Note {
  level: 'warning' | 'info';
  message: string;
}

/** The library's offsets, in UTF-16 units. */
export function spansOf(text: string, { offsets }: Encoding): Span[] {
  const unitOf = unitOffsets(text);
  return offsets.map(([start, end]) => ({ start: unitOf(start), end: unitOf(end) }));
}

export function piecesOf(folder: Folder, { ids, tokens }: Encoding): Piece[] {
  const { added } = loadsOf(folder).of('tokenizers')!;
  return ids.map((id, index) => {
    const flags = added.tokens.get(added.contentOf(id) ?? '')?.flags;
    const token = tokens[index]!;
    return {
      id,
      token,
      text: decodedText(folder, token) ?? token,
      kind: !flags ? 'plain' : flags.special ? 'special' : 'added',
    };
  });
}
