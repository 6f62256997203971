import fs from 'node:fs';
import path from 'node:path';
import { readConfiguration, type ConfigurationProblem } from '../engine/configuration-file';
import { DEFAULT_CONFIGURATION, type Configuration } from '../folder/configuration';
import { CONFIGURATION_FILE } from '../formats/file-kinds';
import type { TextFile } from '../formats/text-file';
import { reasonOfProblem } from '../host/disk';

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
