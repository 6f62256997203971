// Decodes JSON strings from bytes to bytes.
import { Byte, Four, isDigit, lowerCase } from './bytes';
import { At } from './layout';
import { byteAt, Int, setByte, setWord, trailingZeros, wordAt } from './machine';

/**
 * Appends to what is decoded, from inside a string. Returns where it stops: at the closing quote, or before what is
 * irregular, such as half a surrogate pair.
 */
export function decodeFrom(at: Int): Int {
  let end = wordAt(At.DecodedEnd);
  for (;;) {
    let word = wordAt(at);
    for (; stopsIn(word) === 0; word = wordAt(at)) {
      setWord(end, word);
      end += 4;
      at += 4;
    }
    const plain = trailingZeros(stopsIn(word)) >> 3;
    setWord(end, word);
    end += plain;
    at += plain;
    if (byteAt(at) !== Byte.Backslash) break;
    const isNumbered = byteAt(at + 1) === Byte.LowerU;
    const code = isNumbered ? codePointAt(at) : meaningOf(byteAt(at + 1));
    if (code < 0) break;
    end = writeUtf8(end, code);
    at += !isNumbered ? 2 : code < 0x10000 ? 6 : 12;
  }
  setWord(At.DecodedEnd, end);
  return at;
}

/** Marks the first quote, backslash or control character. Marks after the first mean nothing. */
function stopsIn(word: Int): Int {
  return below(word ^ Four.Quotes, Four.Ones) | below(word ^ Four.Backslashes, Four.Ones) | below(word, Four.Spaces);
}

/** Marks the first byte that is below the one in `limits`. */
function below(word: Int, limits: Int): Int {
  return (word - limits) & ~word & Four.TopBits;
}

/** Of the letter after a backslash, or -1. */
function meaningOf(letter: Int): Int {
  if (letter === Byte.Quote || letter === Byte.Backslash || letter === Byte.Slash) return letter;
  if (letter === Byte.LowerN) return Byte.LineFeed;
  if (letter === Byte.LowerR) return Byte.Return;
  if (letter === Byte.LowerT) return Byte.Tab;
  if (letter === Byte.LowerB) return Byte.Backspace;
  return letter === Byte.LowerF ? Byte.FormFeed : -1;
}

/** Of one `\u` escape or a pair of them, or -1. */
function codePointAt(at: Int): Int {
  const unit = unitAt(at);
  if (unit < 0xd800 || unit > 0xdfff) return unit;
  const low = unitAt(at + 6);
  return unit < 0xdc00 && low >= 0xdc00 && low <= 0xdfff ? 0x10000 + ((unit - 0xd800) << 10) + low - 0xdc00 : -1;
}

function unitAt(at: Int): Int {
  if (byteAt(at) !== Byte.Backslash || byteAt(at + 1) !== Byte.LowerU) return -1;
  let unit = 0;
  for (let digit = at + 2; digit < at + 6; digit++) {
    const byte = byteAt(digit);
    const letter = lowerCase(byte);
    if (isDigit(byte)) unit = unit * 16 + byte - Byte.Zero;
    else if (letter >= Byte.LowerA && letter <= Byte.LowerF) unit = unit * 16 + 10 + letter - Byte.LowerA;
    else return -1;
  }
  return unit;
}

function writeUtf8(at: Int, code: Int): Int {
  const trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  setByte(at++, trailing === 0 ? code : (0xff80 >> trailing) | (code >> (6 * trailing)));
  for (let rest = trailing - 1; rest >= 0; rest--) setByte(at++, 0x80 | ((code >> (6 * rest)) & 0x3f));
  return at;
}
