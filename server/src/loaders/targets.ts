import type { TargetName } from '../folder/configuration';
import { groupBy } from '../text/collections';
import { list } from '../text/wording';
import { llamaCpp } from './llama-cpp/converter';
import type { Target } from './load';
import { tokenizersLibrary } from './tokenizers/library';
import { transformers4, transformers5 } from './transformers/versions';

/** In the order in which messages name them. */
export const TARGETS: readonly Target[] = [transformers5, transformers4, tokenizersLibrary, llamaCpp];

/** Those that end in the Rust library, so that we can encode as they do. */
export const LIBRARY_TARGETS = [transformers5, transformers4, tokenizersLibrary];

export const TARGET_NAMES: readonly TargetName[] = TARGETS.map(({ name }) => name);

/** llama.cpp is judged beside the loader that the model was trained with, so it is never the only one. */
export const withTrainer = (names: readonly TargetName[]): readonly TargetName[] =>
  names.includes(llamaCpp.name) && !names.includes(transformers4.name)
    ? [...new Set([transformers5.name, ...names])]
    : names;

export const titleOf = (name: TargetName): string => nameTargets([name]);

/** Versions of one program are named together: "transformers 4 and 5". */
export function nameTargets(names: readonly TargetName[]): string {
  const programs = [
    ...groupBy(
      TARGETS.filter(({ name }) => names.includes(name)),
      ({ title }) => title,
    ),
  ];
  const titles = programs.map(([title, same]) =>
    `${title} ${list(same.flatMap(({ version }) => version ?? []).sort())}`.trim(),
  );
  return programs.some(([, same]) => same.length > 1) ? titles.join(', and ') : list(titles);
}
