import type { Message } from 'vscode-languageserver';
import { StringScanner } from '../syntax/json/string-scanner';
import { TextBuffer } from '../text/text-buffer';
import { decode, encode } from '../text/utf8';

const LARGE_MESSAGE = 2 ** 20;
const OPENS_DOCUMENT = /^[^]*?"textDocument\/didOpen"[^]*?"text"\s*:\s*"/;

/**
 * A large document is decoded inside its message's bytes, and a `TextBuffer` of them takes the place of its `text`.
 * On 33 MB, going through two strings would cost a tenth of the time to the first findings, and a quarter of the memory.
 */
export function decodeMessage(body: Uint8Array): Message {
  const head = body.length > LARGE_MESSAGE ? OPENS_DOCUMENT.exec(decode(body, 0, 8192))?.[0] : undefined;
  if (head === undefined) return JSON.parse(decode(body)) as Message;

  // A plain Uint8Array keeps the scanners' code monomorphic.
  const bytes = new Uint8Array(body.buffer, body.byteOffset, body.length);
  const scanner = new StringScanner(bytes, bytes);
  const stop = scanner.decodeFrom(encode(head).length);
  const message = JSON.parse(head + decode(bytes, stop)) as Message & { params: { textDocument: { text: unknown } } };
  const { textDocument } = message.params;
  const buffer = new TextBuffer(bytes, scanner.length);
  // Mostly the scanner has left nothing of the text.
  buffer.patch({ start: scanner.length, end: scanner.length, text: textDocument.text as string });
  textDocument.text = buffer;
  return message;
}
