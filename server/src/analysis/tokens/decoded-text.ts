import type { Folder } from '../../folder/folder';
import { slotsByContent } from '../../folder/slots';
import { AddedVocabulary } from '../../loaders/added-vocabulary';
import { BYTE_ALPHABET, bytesOfEntry, decodeByteLevel } from '../../text/byte-level';
import { decode, encode } from '../../text/utf8';
import { anyVocabulary } from './ids';

/** The text that a vocabulary entry stands for, where it differs from its spelling. */
export function decodedText(folder: Folder, content: string): string | undefined {
  if (slotsByContent(folder).has(content)) return undefined;
  const decoded = isByteLevel(folder) ? decodeByteLevel(content) : content.replaceAll('▁', ' ');
  return decoded === content ? undefined : decoded;
}

/** The text of some IDs, with every added token spelt out, and an ID that no token has as `<ID 7>`. */
export function decodeIds(folder: Folder, added: AddedVocabulary, ids: Iterable<number>): string {
  const spellsBytes = isByteLevel(folder);
  const isWordPiece =
    folder.facts('tokenizer')?.pipeline?.modelType === 'WordPiece' || anyVocabulary(folder)?.format === 'lines';
  const bytesOf = (id: number): Iterable<number> => {
    const content = added.contentOf(id);
    if (content === undefined || added.tokens.has(content)) return encode(content ?? `<ID ${id}>`);
    if (spellsBytes) return bytesOfEntry(content) ?? encode(content);
    if (/^<0x[\dA-F]{2}>$/.test(content)) return [parseInt(content.slice(3), 16)];
    return encode(isWordPiece ? ` ${content}`.replace(/^ ##/, '') : content.replaceAll('▁', ' '));
  };
  return decode(Uint8Array.from([...ids].flatMap((id) => [...bytesOf(id)])));
}

/** The vocabulary's entry for a text that it spells in its own way, as `Ġthe` is for " the". */
export function entryFor(folder: Folder, text: string): string | undefined {
  const vocabulary = anyVocabulary(folder);
  const spelt = isByteLevel(folder)
    ? Array.from(encode(text), (byte) => BYTE_ALPHABET[byte]).join('')
    : vocabulary?.idOf('▁') === undefined && text.trim()
      ? text.trimStart()
      : text.replaceAll(' ', '▁');
  return vocabulary?.idOf(spelt) === undefined ? undefined : spelt;
}

const isByteLevel = (folder: Folder): boolean =>
  folder.facts('tokenizer')?.pipeline?.byteLevel ?? anyVocabulary(folder)?.idOf('Ġ') !== undefined;
