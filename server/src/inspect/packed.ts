import { Refusal } from '../edits/plan';
import { Folder } from '../folder/folder';
import { uncheckedGguf } from '../phrases/unchecked';

/** Why a GGUF file shows no tokenizer, if it shows none. */
export function whyNoTokenizer(folder: Folder): string | undefined {
  const { packedIn } = folder;
  const gguf = folder.file(packedIn ?? '')?.facts.gguf;
  if (!packedIn || gguf?.tokenizer) return undefined;
  if (gguf && !gguf.damage && !gguf.unread)
    return `${packedIn} holds no tokenizer. Of a split model, take the first part.`;
  return `${uncheckedGguf(folder)?.why ?? `${packedIn} ${gguf?.damage ?? 'is no GGUF file'}`}. Download or export it again.`;
}

export function requireTokenizer(folder: Folder): void {
  const reason = whyNoTokenizer(folder);
  if (reason) throw new Refusal(reason);
}
