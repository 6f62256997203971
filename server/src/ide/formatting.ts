import { format } from 'jsonc-parser';
import type { TextFile } from '../formats/text-file';
import type { Splice } from '../text/span';
import { TextBuffer } from '../text/text-buffer';
import { bomLength } from '../text/utf8';

/** Changes white space only, and nothing in a file that is not sound JSON. */
export function formatting(
  { text, facts, isJson }: TextFile,
  options: { tabSize: number; insertSpaces: boolean },
): Splice[] {
  if (!isJson || !facts.whole || facts.syntaxProblems.length) return [];
  const start = bomLength(text.bytes);
  const source = text.slice({ start, end: text.bytes.length });
  const parts = [text.slice({ start: 0, end: start })];
  let copied = 0;
  const { tabSize, insertSpaces } = options;
  for (const { offset, length, content } of format(source, undefined, {
    tabSize,
    insertSpaces,
    eol: text.lineBreak,
    insertFinalNewline: source.endsWith('\n'),
  })) {
    parts.push(source.slice(copied, offset), content);
    copied = offset + length;
  }
  return text.spliceTo(TextBuffer.from(parts.join('') + source.slice(copied)));
}
