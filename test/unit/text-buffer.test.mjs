import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextBuffer } from '../../server/src/text/text-buffer';
import { positionAt } from '../support/lsp-client.mjs';
import { runs } from '../support/random.mjs';

const text = fc
  .array(fc.constantFrom('a', 'é', '你', '😀', '\n', '\r', '\r\n', '\u2028', 'x'.repeat(700)), { maxLength: 30 })
  .map((parts) => parts.join(''));

test('positions count UTF-16 units, and lines end at LF, CRLF or CR, also after a patch', () => {
  const property = fc.property(text, text, text, text, (head, old, typed, tail) => {
    const buffer = TextBuffer.from(head + old + tail);
    buffer.positionAt(buffer.bytes.length);
    buffer.patch({ start: Buffer.byteLength(head), end: Buffer.byteLength(head + old), text: typed });
    const whole = head + typed + tail;
    expect(buffer.toString()).toBe(whole);
    for (const before of [whole, head + typed, head].filter(
      (part) => !(part.endsWith('\r') && whole[part.length] === '\n'),
    )) {
      const position = positionAt(whole, before.length);
      expect(buffer.offsetAt(position)).toBe(Buffer.byteLength(before));
      expect(buffer.positionAt(Buffer.byteLength(before))).toEqual(position);
    }
  });
  fc.assert(property, { seed: 1, numRuns: runs(500) });
});

test('the splice between two texts gives the second', () => {
  const property = fc.property(text, text, text, text, (head, old, now, tail) => {
    const buffer = TextBuffer.from(head + old + tail);
    expect(buffer.spliced(buffer.spliceTo(TextBuffer.from(head + now + tail))).text.toString()).toBe(head + now + tail);
  });
  fc.assert(property, { seed: 1, numRuns: runs(500) });
});

test("a position past a line's end is that end", () => {
  expect(TextBuffer.from('ab\r\ncd').offsetAt({ line: 0, character: 9 })).toBe(2);
});
