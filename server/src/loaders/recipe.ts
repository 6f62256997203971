import type { FolderFile } from '../formats/binary-file';
import type { NameMention } from '../formats/mention';
import type { Merges } from '../formats/merges';
import { type Pipeline } from '../formats/pipeline/pipeline';
import { canonicalSteps, type PlainStep } from '../formats/pipeline/sections';
import type { TextFile } from '../formats/text-file';
import type { Vocabulary } from '../formats/vocabulary';
import { get, itemsOf, type JsonNode, membersOf, plain } from '../syntax/json/nodes';
import { memoize } from '../text/keeping';
import type { TextBuffer } from '../text/text-buffer';
import type { AddedVocabulary, LoadedToken } from './added-vocabulary';

export const STEP_SECTIONS = ['normalizer', 'pre_tokenizer', 'decoder'] as const;

/** All that a target hands to the tokenizers library, or has it build. */
export interface Recipe {
  /** As in tokenizer.json. */
  steps: Record<(typeof STEP_SECTIONS)[number] | 'post_processor', unknown>;
  /** The model's fields, but for its tables. */
  model: PlainStep & { type: string };
  /** The file whose vocabulary it takes. */
  source: FolderFile;
  vocabulary: Vocabulary;
  /** Entries after the vocabulary's own. */
  moreEntries: string[];
  scoreOf: (entry: number) => number;
  /** A SentencePiece model has none, so they are made from its pieces, in one of two orders. */
  merges: { listed: Merges; text: TextBuffer } | 'by-id' | 'by-score' | undefined;
  added: () => readonly LoadedToken[];
  /** The IDs around every text. */
  wrappingIds: [before: number[], after: number[]];
}

/** Why we cannot tell how a target encodes, as the end of a sentence. */
export interface NoRecipe {
  unknown: string;
}

/** The recipe that tokenizer.json is by itself. */
export function recipeInFile(
  file: TextFile,
  vocabulary: Vocabulary,
  pipeline: Pipeline,
  added: AddedVocabulary,
): Recipe {
  const { root, merges } = file.facts;
  const fields = membersOf(get(root, 'model')).filter(({ value }) => value.type !== 'table');
  const model = Object.fromEntries(fields.map(({ key, value }) => [key.value, plain(value)]));
  const implied =
    vocabulary.format === 'unigram'
      ? 'Unigram'
      : merges
        ? 'BPE'
        : 'max_input_chars_per_word' in model
          ? 'WordPiece'
          : 'WordLevel';
  const idsOf = (mentions: NameMention[]) => mentions.flatMap(({ id }) => id ?? []);
  return {
    steps: Object.fromEntries(
      [...STEP_SECTIONS, 'post_processor'].map((section) => [section, plain(get(root, section))]),
    ) as Recipe['steps'],
    model: { ...model, type: pipeline.modelType ?? implied },
    source: file,
    vocabulary,
    moreEntries: [],
    scoreOf: (entry) => plain(itemsOf(vocabulary.declarationAt(entry).entry as JsonNode)[1]) as number,
    merges: merges && { listed: merges, text: file.text },
    added: added.tokens.values,
    wrappingIds: [idsOf(pipeline.before), idsOf(pipeline.after)],
  };
}

export const stepsIn = ({ steps }: Recipe, section: keyof Recipe['steps']): PlainStep[] =>
  canonicalSteps(section, steps[section]);

/** The same for two recipes of one vocabulary that split every text alike. */
export const splittingOf = memoize((recipe: Recipe): string =>
  JSON.stringify([
    stepsIn(recipe, 'normalizer'),
    stepsIn(recipe, 'pre_tokenizer'),
    canonicalSteps('model', recipe.model),
  ]),
);

export const lowercases = (recipe: Recipe): boolean =>
  stepsIn(recipe, 'normalizer').some(({ type, lowercase }) => type === 'Lowercase' || lowercase === true);
