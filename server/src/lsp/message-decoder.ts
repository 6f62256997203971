import type { Message } from 'vscode-languageserver';
import { StringScanner } from '../syntax/json/string-scanner';
import { TextBuffer } from '../text/text-buffer';
import { decode, encode } from '../text/utf8';

const LARGE_MESSAGE = 2 ** 20;
const OPENS_DOCUMENT = /^[^]*?"textDocument\/didOpen"[^]*?"text"\s*:\s*(?=")/;

/**
 * A large document goes from its message's bytes straight into a `TextBuffer`, which takes the place of its `text`.
 * On 33 MB, going through two strings would cost a tenth of the time to the first findings, and a quarter of the memory.
 */
export function decodeMessage(body: Uint8Array): Message {
  const head = body.length > LARGE_MESSAGE ? OPENS_DOCUMENT.exec(decode(body, 0, 8192))?.[0] : undefined;
  if (head !== undefined) {
    const storage = new Uint8Array(body.length);
    const scanner = new StringScanner(body, storage);
    const end = scanner.string(encode(head).length);
    if (end >= 0) {
      const message = JSON.parse(`${head}""${decode(body, end)}`) as Message & {
        params: { textDocument: { text: unknown } };
      };
      message.params.textDocument.text = new TextBuffer(storage, scanner.length);
      return message;
    }
  }
  return JSON.parse(decode(body)) as Message;
}
