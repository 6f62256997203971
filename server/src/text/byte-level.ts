import { decode } from './utf8';

const isPrintable = (byte: number): boolean => (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);

let shifted = 0x100;

/** The character that stands for each byte in a byte-level vocabulary, by byte. */
export const BYTE_ALPHABET: readonly string[] = Array.from({ length: 256 }, (_, byte) =>
  String.fromCharCode(isPrintable(byte) ? byte : shifted++),
);

/** The tokens with which a model that has `byte_fallback` spells bytes. */
export const BYTE_TOKENS = BYTE_ALPHABET.map((_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
const BYTE_OF = new Map(BYTE_ALPHABET.map((character, byte) => [character, byte]));

/** Nothing if it holds a character that stands for no byte. */
export function bytesOfEntry(entry: string): number[] | undefined {
  const bytes = [...entry].map((character) => BYTE_OF.get(character));
  return bytes.every((byte) => byte !== undefined) ? bytes : undefined;
}

/** The text of a byte-level entry (`Ġthe` is " the"). Part of a character comes back as `\xNN` bytes. */
export function decodeByteLevel(entry: string): string | undefined {
  const bytes = bytesOfEntry(entry);
  if (!bytes) return undefined;
  const text = decode(Uint8Array.from(bytes));
  if (!text.includes('\uFFFD')) return text;
  return bytes
    .map((byte) => (byte < 0x80 ? String.fromCharCode(byte) : `\\x${byte.toString(16).toUpperCase()}`))
    .join('');
}
