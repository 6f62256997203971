import { changed, MODEL_CONFIG } from '../support/fixtures.mjs';
import { MEAN, rows, withWeights } from '../support/weights.mjs';

const tied = (embedding) =>
  changed((files) => (files[MODEL_CONFIG].tie_word_embeddings = true), withWeights(embedding));

export const faults = [
  {
    name: 'an output layer with a row of its own',
    files: tied(rows(280, { 264: MEAN })),
    level: 'warning',
    file: MODEL_CONFIG,
    underlined: 'true',
    says: 'lm_head',
    fix: /false/,
    inModel: true,
  },
];

export const quiet = [{ name: 'a copy of the embedding', files: tied(rows()) }];
