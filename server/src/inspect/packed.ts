import { loneGguf } from '../analysis/exports/exports';
import { Refusal } from '../edits/plan';
import { Folder } from '../folder/folder';
import { uncheckedGguf } from '../phrases/unchecked';

/** Why a file that is checked by itself shows no tokenizer, if it shows none. */
export function whyNoTokenizer(folder: Folder): string | undefined {
  const { subject } = folder;
  if (subject.kind === 'folder') return undefined;
  const { file } = subject;
  if (subject.kind === 'template') return `${file} is a chat template, and has no tokens. Name a model's folder.`;
  const gguf = loneGguf(folder)?.facts.gguf;
  if (gguf?.tokenizer) return undefined;
  if (gguf && !gguf.damage && !gguf.unread) return `${file} holds no tokenizer. Of a split model, take the first part.`;
  return `${uncheckedGguf(folder)?.why ?? `${file} ${gguf?.damage ?? 'is no GGUF file'}`}. Download or export it again.`;
}

export function requireTokenizer(folder: Folder): void {
  const reason = whyNoTokenizer(folder);
  if (reason) throw new Refusal(reason);
}
