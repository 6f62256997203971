import { Folder } from '../../folder/folder';
import { generatesText } from '../../folder/generation';
import type { FolderFile } from '../../formats/binary-file';
import { isGguf } from '../../formats/file-kinds';
import { Template } from '../../formats/template';
import type { LibraryLoad } from '../../loaders/library-load';
import { type Export, isFiller } from '../../loaders/llama-cpp/export';
import { exportInFile } from '../../loaders/llama-cpp/runtime';
import { loadsOf } from '../../loaders/loads';
import { decodeByteLevel } from '../../text/byte-level';
import { isDefined } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { sampleChat } from '../chat/sample-chat';

export const ggufFiles = (folder: Folder): FolderFile[] => folder.filesNamed(folder.names.filter(isGguf));

/** The GGUF file that is checked by itself, if that is what the folder was unpacked from. */
export const loneGguf = (folder: Folder): FolderFile | undefined =>
  folder.subject.kind === 'gguf' ? folder.file(folder.subject.file) : undefined;

/** The export that the folder would give, and then those that lie in it. */
export const exportsOf = memoize((folder: Folder): Export[] => {
  const inFiles = ggufFiles(folder).flatMap(({ facts: { gguf } }) =>
    gguf?.tokenizer ? exportInFile(gguf.tokenizer) : [],
  );
  return [loadsOf(folder).conversion?.result, ...inFiles].filter(isDefined);
});

/** A token that an export has under another text, or not at all. */
export interface Departure {
  id: number;
  content: string;
  exported: string | undefined;
}

/** The converter turns ▁ into a space, and writes an added token as it decodes. */
function isSpeltAlike(content: string, exported: string): boolean {
  const bare = (text: string) => text.replace(/[▁\s]/g, '');
  return (
    content === exported || [content, decodeByteLevel(content) ?? content].some((text) => bare(text) === bare(exported))
  );
}

function suspectIds({ added, vocabulary }: LibraryLoad, exported: Export): number[] {
  const other = exported.vocabulary;
  const inBase =
    vocabulary && other && vocabulary !== other
      ? vocabulary.entriesNotIn(other).map((row) => vocabulary.idAt(row))
      : [];
  return [...new Set([...added.tokens.values().flatMap(({ id }) => id ?? []), ...inBase])].sort((a, b) => a - b);
}

export function departuresOf(folder: Folder, exported: Export): Departure[] {
  const load = loadsOf(folder).main;
  if (!load.known) return [];
  return suspectIds(load, exported).flatMap((id) => {
    const content = load.added.contentOf(id);
    const there = exported.contentOf(id);
    if (content === undefined || exported.isByte(id) || (there !== undefined && isSpeltAlike(content, there)))
      return [];
    return { id, content, exported: there === undefined || isFiller(there) ? undefined : there };
  });
}

/** The ID of a token in the export, if that has it where transformers does. */
export function exportedId(folder: Folder, exported: Export, content: string): number | undefined {
  const id = loadsOf(folder).main.added.idOf(content);
  return id !== undefined && isSpeltAlike(content, exported.contentOf(id) ?? '') ? id : undefined;
}

/** The token that closes a reply, if llama.cpp goes on after it. */
export function unheededEnd(folder: Folder, exported: Export): string | undefined {
  const ends = generatesText(folder) ? (sampleChat(folder)?.turnEnds ?? []) : [];
  const ids = ends.map((content) => exportedId(folder, exported, content));
  return ids[0] === undefined || ids.some((id) => exported.stopIds.includes(id ?? NaN)) ? undefined : ends[0];
}

/** The converter respells a template's name, and Python its line breaks. */
export const comparableName = (name: string): string => name.replace(/[^a-z\d]/gi, '_');
export const comparableSource = (source: string): string => source.replace(/\r\n?/g, '\n').replace(/\n$/, '');

/** The first of transformers' templates that the export has otherwise, or not at all. */
export function changedTemplate(
  folder: Folder,
  exported: Export,
): { used: Template; other: Template | undefined } | undefined {
  return loadsOf(folder)
    .main.templates.map((used) => ({
      used,
      other: exported.templates.findLast(({ name }) => comparableName(name) === comparableName(used.name)),
    }))
    .find(({ used, other }) => !other || comparableSource(other.source) !== comparableSource(used.source));
}
