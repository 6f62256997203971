// The core on folders that are held in memory.
import { planRequest } from '../../server/src/edits/requests';
import { check } from '../../server/src/engine/check';
import { vet } from '../../server/src/engine/gate';
import { SourceFile } from '../../server/src/formats/source-file';
import { renderTemplate } from '../../server/src/host/render';
import { DEFAULT_CONFIGURATION } from '../../server/src/model/configuration';
import { Folder } from '../../server/src/model/folder';
import { TextBuffer } from '../../server/src/text/text-buffer';
import { textOf } from './fixtures.mjs';

export function folderOf(files, configuration = {}) {
  if (files instanceof Folder) return files;
  const open = (name) =>
    new SourceFile(
      name,
      files[name] instanceof Uint8Array ? new TextBuffer(files[name]) : TextBuffer.from(textOf(files[name])),
    );
  return new Folder(Object.keys(files).sort(), open, { ...DEFAULT_CONFIGURATION, ...configuration }, renderTemplate);
}

export function textsOf(files) {
  const folder = folderOf(files);
  const contentOf = ({ kind, text }) => (kind === 'sentencePiece' ? text.bytes : text.toString());
  return Object.fromEntries(folder.names.map((name) => [name, contentOf(folder.file(name))]));
}

export const jsonOf = (folder, name) => JSON.parse(folder.textOf(name).toString());

/** Each finding as `level rule file: underlined text`. */
export function summarize(files, configuration) {
  const folder = folderOf(files, configuration);
  return check(folder).map(
    ({ severity, rule, at }) => `${severity} ${rule} ${at.file}: ${folder.textOf(at.file).slice(at)}`,
  );
}

/** The folder after an edit that has passed the gate. */
export function edited(files, request, configuration) {
  const folder = folderOf(files, configuration);
  return vet(folder, () => planRequest(folder, request)).after;
}

/** The folder after the first fix whose title matches. */
export function fixed(files, title, configuration) {
  const folder = folderOf(files, configuration);
  const fixes = check(folder).flatMap((finding) => finding.fixes);
  const fix = fixes.find((candidate) => title.test(candidate.title));
  if (!fix)
    throw new Error(`No fix matches ${title}. There are: ${fixes.map((candidate) => candidate.title).join('; ')}`);
  return vet(folder, fix.plan, false).after;
}

/** The byte offset just inside the first `needle`. */
export function offsetOf(folder, name, needle) {
  const index = Buffer.from(folder.textOf(name).bytes).indexOf(needle);
  if (index < 0) throw new Error(`${needle} is not in ${name}`);
  return index + 1;
}
