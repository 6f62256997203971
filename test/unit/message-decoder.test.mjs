import { expect, test } from 'vitest';
import { decodeMessage } from '../../server/src/lsp/message-decoder';

const LARGE = `${'x'.repeat(2 ** 20)} "text": "é😀\\ \t\r\n\u0001\u2028`;
const opening = (text) => ({
  jsonrpc: '2.0',
  method: 'textDocument/didOpen',
  params: { textDocument: { uri: 'file:///é/"text":"', text, version: 1 } },
});
const asAscii = (json) =>
  json.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

test.each([
  ['a large document', JSON.stringify(opening(LARGE)), 'object'],
  ['one with spaces and escapes, as Python writes it', asAscii(JSON.stringify(opening(LARGE), null, 1)), 'object'],
  ['one with an escape at the end of a window', JSON.stringify(opening('a\n"'.repeat(2 ** 18))), 'object'],
  ['one that ends in half a surrogate pair', JSON.stringify(opening(`${LARGE}\ud800`)), 'object'],
  ['one that has such a half early on', JSON.stringify(opening(`a\n\udc00é${LARGE}`)), 'object'],
  ['a small one', JSON.stringify(opening('{}')), 'string'],
])('%s is decoded as JSON.parse would', (_, json, type) => {
  const message = decodeMessage(new TextEncoder().encode(json));
  const { textDocument } = message.params;
  expect(typeof textDocument.text).toBe(type);
  textDocument.text = String(textDocument.text);
  expect(message).toEqual(opening(JSON.parse(json).params.textDocument.text.toWellFormed()));
});

test.each([
  ['is cut off', (json) => json.slice(0, -100)],
  ['has a raw line break in its text', (json) => json.replace('xx', 'x\n')],
  ['has an unknown escape', (json) => json.replace('xx', 'x\\x')],
])('a large message that %s is refused', (_, spoil) => {
  expect(() => decodeMessage(new TextEncoder().encode(spoil(JSON.stringify(opening(LARGE)))))).toThrow(SyntaxError);
});
