import type { Folder } from '../model/folder';
import { anyVocabulary, slotsByContent } from '../model/slots';
import { decodeByteLevel } from '../text/byte-level';

/** The text that a vocabulary entry stands for, where it differs from its spelling. */
export function decodedText(folder: Folder, content: string): string | undefined {
  if (slotsByContent(folder).has(content)) return undefined;
  const byteLevel = folder.facts('tokenizer')?.pipeline?.byteLevel ?? anyVocabulary(folder)?.idOf('Ġ') !== undefined;
  const decoded = byteLevel ? decodeByteLevel(content) : content.replaceAll('▁', ' ');
  return decoded === content ? undefined : decoded;
}
