import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import { type ConfigurationProblem, readConfiguration } from '../engine/configuration-file';
import { type Configuration, DEFAULT_CONFIGURATION } from '../folder/configuration';
import { CONFIGURATION_FILE } from '../formats/file-kinds';
import type { TextFile } from '../formats/text-file';
import { readText, reasonOfProblem, stampOf } from '../host/disk';
import type { EditorBuffer } from './workspace';

/** The path of the `.tokenizer-lens.json` that is nearest above a folder. */
export function nearestConfiguration(
  directory: string,
  exists: (file: string) => boolean = fs.existsSync,
): string | undefined {
  for (let current = path.resolve(directory); ; current = path.dirname(current)) {
    const file = path.join(current, CONFIGURATION_FILE);
    if (exists(file)) return file;
    if (current === path.dirname(current)) return undefined;
  }
}

/** The configuration that the file at `file` gives the folder at `directory`. */
export function configurationFor(
  directory: string,
  file: string,
  source: TextFile,
): { configuration: Configuration; problems: ConfigurationProblem[] } {
  const { fileProblem } = source.disk;
  if (fileProblem) {
    return {
      configuration: DEFAULT_CONFIGURATION,
      problems: [{ at: fileProblem.at, message: `It cannot be read: ${reasonOfProblem(fileProblem)}.` }],
    };
  }
  const { configuration, problems } = readConfiguration(source.text);
  const parts = path.relative(path.dirname(file), path.resolve(directory)).split(path.sep).filter(Boolean);
  return { configuration: { ...configuration, folderPath: parts.map((part) => `${part}/`).join('') }, problems };
}

export interface ConfigurationFile {
  path: string;
  /** Present while an editor has it open. */
  buffer: EditorBuffer | undefined;
  source: TextFile;
  problems: ConfigurationProblem[];
}

export function requireSound({ path: file, source, problems: [problem] }: ConfigurationFile): void {
  if (problem) throw new Refusal(`${file}:${source.text.positionAt(problem.at.start).line + 1}: ${problem.message}`);
}

/** The configuration that holds for the files of any folder, read anew. */
export function configurationAt(
  directory: string,
  buffers: ReadonlyMap<string, EditorBuffer> = new Map(),
): (ConfigurationFile & { configuration: Configuration }) | undefined {
  const file = nearestConfiguration(directory, (candidate) => buffers.has(candidate) || fs.existsSync(candidate));
  if (file === undefined) return undefined;
  const buffer = buffers.get(file);
  const source = buffer?.current(stampOf(file)) ?? readText(path.dirname(file), CONFIGURATION_FILE);
  return { path: file, buffer, source, ...configurationFor(directory, file, source) };
}
