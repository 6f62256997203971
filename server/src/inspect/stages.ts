import { addedIn, wordsOf } from '../analysis/pipeline/small-encoding';
import type { Folder } from '../folder/folder';
import type { Encoding } from '../folder/probes';
import type { Recipe } from '../loaders/recipe';
import { memberOf, plain } from '../syntax/json/nodes';
import { place, type Place } from '../text/span';

/** A text after one stage of the pipeline. */
export interface Stage {
  title: string;
  parts: string[];
  /** Where the stage is set. Nothing for one that the class builds. */
  at?: Place;
}

/** Stages are for finding out about a few words. */
export const LONGEST_STAGED = 2000;

/** It probes. */
export function stagesOf(
  folder: Folder,
  recipe: Recipe,
  text: string,
  encoding: Encoding,
  isWrapped: boolean,
): Stage[] {
  const { normalizer, pre_tokenizer } = recipe.steps;
  const added = addedIn(recipe, [text]);
  const partsAfter = (steps: Partial<Recipe['steps']>) => wordsOf(folder, steps, added, [text])?.[0]?.tokens ?? [];
  const [before, after] = isWrapped ? recipe.wrappingIds : [[], []];

  const { source } = recipe;
  const placeOf = (section: string): Place | undefined => {
    const member = source.facts.pipeline && memberOf(source.facts.root, section);
    const isFromFile =
      member &&
      (!(section in recipe.steps) ||
        JSON.stringify(plain(member.value)) === JSON.stringify(recipe.steps[section as keyof Recipe['steps']]));
    return isFromFile ? place(source.name, member.key) : undefined;
  };
  return [
    { title: 'Added tokens cut out', parts: partsAfter({}), at: placeOf('added_tokens') },
    { title: 'Normalized', parts: partsAfter({ normalizer }), at: placeOf('normalizer') },
    { title: 'Pre-tokenized', parts: partsAfter({ normalizer, pre_tokenizer }), at: placeOf('pre_tokenizer') },
    {
      title: 'Pieces',
      parts: encoding.tokens.slice(before.length, encoding.tokens.length - after.length),
      at: placeOf('model'),
    },
    { title: 'Post-processed', parts: encoding.tokens, at: placeOf('post_processor') },
    { title: 'Decoded', parts: [encoding.decoded], at: placeOf('decoder') },
  ];
}
