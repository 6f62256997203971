import data from './pipelines.json';
import type { Folder } from '../../folder/folder';
import { FILE } from '../../formats/file-kinds';
import { plain } from '../../syntax/json/nodes';
import { entryOf } from '../../text/collections';
import type { STEP_SECTIONS } from '../recipe';
import type { Version } from './class-choice';
import type { Tokens } from './tokens';

// `npm run generate:classes` writes pipelines.json; scripts/probe_pipelines.py says what is in it.
interface ProbedClass {
  sources: Record<string, number>;
  otherSettings: Record<string, unknown>;
}

export type PartName = (typeof STEP_SECTIONS)[number] | 'model' | 'wrapping';

export interface ProbedSource {
  parts: Record<PartName, number>;
  /** The kinds of value on which the class raises, by setting. */
  refuses: Record<string, string[]>;
  /** It raises on a SentencePiece model that has no character map. */
  needsCharsmap?: true;
}

const PROBED = data as unknown as Record<Version, Record<string, ProbedClass>> & { pool: Record<number, unknown> };

export const probedClass = ({ version, choice }: Tokens): ProbedClass | undefined =>
  entryOf(PROBED[version], choice.generic ? 'PreTrainedTokenizer' : (choice.name ?? ''));

/** What the class was seen to do with the kind of vocabulary file that it reads here. */
export function probedSource(folder: Folder, tokens: Tokens): ProbedSource | undefined {
  const { name = '', facts } = folder.file(tokens.vocabularyFiles[0] ?? '') ?? {};
  const { pipeline, trainer } = facts ?? {};
  const kind = pipeline
    ? pipeline.hasPostProcessor
      ? FILE.tokenizer
      : 'unwrapped'
    : trainer
      ? trainer.isBpe
        ? 'bpe'
        : 'unigram'
      : name;
  return PROBED.pool[probedClass(tokens)?.sources[kind] ?? -1] as ProbedSource | undefined;
}

/** One part of the pipeline, for this folder's settings. It is "unknown" for settings that were not probed. */
export function probedPart(folder: Folder, source: ProbedSource, name: PartName): unknown {
  const { by, then } = PROBED.pool[source.parts[name]] as { by: string[]; then: Record<string, number> };
  const values = by
    .map((key) => folder.setting('tokenizerConfig', key))
    .map((node) => (node ? JSON.stringify(plain(node)) : '-'));
  const number = entryOf(then, values.join(' '));
  return number === undefined ? 'unknown' : PROBED.pool[number];
}
