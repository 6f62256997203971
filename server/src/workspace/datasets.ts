import path from 'node:path';
import picomatch from 'picomatch';
import type { TrainingSettings } from '../analysis/dataset/trainer';
import type { RuleFlaw } from '../engine/record-verdict';
import { DEFAULT_CONFIGURATION, isIgnoredBy, type Severity } from '../folder/configuration';
import { configurationAt, requireSound } from './configuration';
import type { EditorBuffer } from './workspace';

/** A file of rows, and what to check it by. */
export interface Dataset extends TrainingSettings {
  file: string;
  model: string;
}

/** What the nearest configuration file says of a data file. */
export function configuredDataset(file: string, buffers?: ReadonlyMap<string, EditorBuffer>): Dataset | undefined {
  const found = configurationAt(path.dirname(file), buffers);
  if (!found) return undefined;
  const relative = found.configuration.folderPath + path.basename(file);
  const matches = (pattern: string) => pattern === relative || picomatch.isMatch(relative, pattern, { dot: true });
  const entry = found.configuration.datasets.findLast(({ files }) =>
    files.some((pattern) => matches(pattern.replaceAll('\\', '/'))),
  );
  if (!entry) return undefined;
  const { model, maxLength, assistantOnly, columns } = entry;
  return { file, model: path.resolve(path.dirname(found.path), model), maxLength, assistantOnly, columns };
}

/** The level that `rules` and `ignore` give a flaw; none if they hide it. The data's configuration beats the model's. */
export function levelsFor(
  { file, model }: Dataset,
  buffers?: ReadonlyMap<string, EditorBuffer>,
): (flaw: RuleFlaw) => Severity | undefined {
  const found = configurationAt(path.dirname(file), buffers) ?? configurationAt(model, buffers);
  if (found) requireSound(found);
  const configuration = found?.configuration ?? DEFAULT_CONFIGURATION;
  return ({ rule, severity, token }) => {
    const level = configuration.rules.get(rule) ?? severity;
    const isIgnored = configuration.ignore.some((entry) =>
      isIgnoredBy(configuration, entry, { rule, token, file: path.basename(file) }),
    );
    return level === 'off' || isIgnored ? undefined : level;
  };
}
