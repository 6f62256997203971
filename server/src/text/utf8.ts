// A token may begin with U+FEFF, which a default decoder would drop.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

export const decode = (bytes: Uint8Array, start = 0, end = bytes.length): string =>
  decoder.decode(bytes.subarray(start, end));

export const encode = (text: string): Uint8Array => encoder.encode(text);

/** The UTF-16 units of the character that begins with this byte; none for a byte that only continues one. */
export const unitsOf = (byte: number): number => (byte < 0x80 ? 1 : byte >= 0xf0 ? 2 : byte >= 0xc0 ? 1 : 0);

/** The length of the byte-order mark at the start of `bytes`: 3 or 0. */
export const bomLength = (bytes: Uint8Array): number =>
  bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;

const isSpace = (byte: number | undefined): boolean => byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;

export function skipSpace(bytes: Uint8Array, offset: number): number {
  while (offset < bytes.length && isSpace(bytes[offset])) offset++;
  return offset;
}

export function skipSpaceBack(bytes: Uint8Array, offset: number): number {
  while (isSpace(bytes[offset - 1])) offset--;
  return offset;
}

/** For reading several bytes at a time. */
export const wordsOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Of a text's first character. Not a number for an empty text, as with `charCodeAt`. */
export const codePointOf = (text: string): number => text.codePointAt(0) ?? NaN;
