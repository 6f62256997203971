import type { Folder } from '../../folder/folder';
import { slotsByContent } from '../../folder/slots';
import { decodeByteLevel } from '../../text/byte-level';
import { anyVocabulary } from './ids';

/** The text that a vocabulary entry stands for, where it differs from its spelling. */
export function decodedText(folder: Folder, content: string): string | undefined {
  if (slotsByContent(folder).has(content)) return undefined;
  const byteLevel = folder.facts('tokenizer')?.pipeline?.byteLevel ?? anyVocabulary(folder)?.idOf('Ġ') !== undefined;
  const decoded = byteLevel ? decodeByteLevel(content) : content.replaceAll('▁', ' ');
  return decoded === content ? undefined : decoded;
}
