// The core on folders that are held in memory.
import { soundTokensOf } from '../../server/src/analysis/slips/sound-tokens';
import { planRequest } from '../../server/src/edits/requests';
import { check, planFix } from '../../server/src/engine/check';
import { vet } from '../../server/src/engine/gate';
import { DEFAULT_CONFIGURATION } from '../../server/src/folder/configuration';
import { Folder } from '../../server/src/folder/folder';
import { BinaryFile, bytesInMemory } from '../../server/src/formats/binary-file';
import { isBinary } from '../../server/src/formats/file-kinds';
import { TextFile } from '../../server/src/formats/text-file';

import { TextBuffer } from '../../server/src/text/text-buffer';
import { textOf } from './fixtures.mjs';
import { WITHOUT_LIBRARY } from './library.mjs';

function fileOf(name, content) {
  if (!isBinary(name))
    return new TextFile(
      name,
      content instanceof Uint8Array ? new TextBuffer(content) : TextBuffer.from(textOf(content)),
    );
  return new BinaryFile(name, bytesInMemory(typeof content === 'string' ? Buffer.from(content) : content));
}

/** The folder of `files`, which were `earlier` before a hand's work. */
export function folderSince(earlier, files) {
  const record = soundTokensOf(folderOf(earlier));
  if (!record) throw new Error('The earlier files are not sound.');
  return folderOf(files, {}, WITHOUT_LIBRARY, { read: () => record });
}

/** Files under `base/` are an adapter's base. */
export function folderOf(files, configuration = {}, probes = WITHOUT_LIBRARY, history = undefined) {
  if (files instanceof Folder) return files;
  const folderAt = (prefix, base) => {
    const names = Object.keys(files)
      .filter((name) => name.startsWith('base/') === (prefix !== ''))
      .map((name) => name.slice(prefix.length));
    const surroundings = { configuration: { ...DEFAULT_CONFIGURATION, ...configuration }, probes, base, history };
    return new Folder(names.sort(), (name) => fileOf(name, files[prefix + name]), surroundings);
  };
  return folderAt('', 'base/config.json' in files ? folderAt('base/') : undefined);
}

export function textsOf(files) {
  const folder = folderOf(files);
  const contentOf = (file) => file.text?.toString() ?? file.content;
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

/** A finding's fixes, each with its plan. */
export const fixesOf = (folder, finding) =>
  finding.fixes.map((fix, index) => ({ ...fix, plan: () => planFix(folder, finding, index) }));

/** The folder after the first fix whose title matches. */
export function fixed(files, title, configuration) {
  const folder = folderOf(files, configuration);
  const fixes = check(folder).flatMap((finding) => fixesOf(folder, finding));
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
