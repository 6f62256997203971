import type { Message } from 'vscode-languageserver';
import { Kernel, windowAt } from '../syntax/json/kernel';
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

  // A plain Uint8Array keeps the parser's code monomorphic.
  const bytes = new Uint8Array(body.buffer, body.byteOffset, body.length);
  const { stop, length } = decodeInPlace(bytes, encode(head).length);
  const message = JSON.parse(head + decode(bytes, stop)) as Message & { params: { textDocument: { text: unknown } } };
  const { textDocument } = message.params;
  const buffer = new TextBuffer(bytes, length);
  // Mostly the kernel has left nothing of the text.
  buffer.patch({ start: length, end: length, text: textDocument.text as string });
  textDocument.text = buffer;
  return message;
}

/** Decodes the string that begins at `start` to the front of `bytes`, as far as the kernel takes it. */
function decodeInPlace(bytes: Uint8Array, start: number): { stop: number; length: number } {
  const kernel = new Kernel('webassembly');
  for (let stop = start, length = 0; ;) {
    const { taken, text } = kernel.decode(windowAt(bytes, stop));
    if (taken === 0) return { stop, length };
    bytes.set(text, length);
    length += text.length;
    stop += taken;
  }
}
