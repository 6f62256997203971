import { changed, MODEL_CONFIG } from '../support/fixtures.mjs';
import { folderWith } from '../support/variations.mjs';

export const faults = [
  {
    name: 'too few rows',
    files: changed((files) => (files[MODEL_CONFIG].vocab_size = 270)),
    level: 'warning',
    file: MODEL_CONFIG,
    underlined: '270',
    says: '273 rows',
  },
  {
    name: "a text-only model's image token",
    files: changed((files) => (files[MODEL_CONFIG].vocab_size = 272), folderWith({ '<|note|>': '<image_soft_token>' })),
    level: 'info',
    file: MODEL_CONFIG,
    underlined: '272',
    says: 'only text',
  },
];

export const quiet = [
  {
    name: 'a second table for added tokens',
    files: changed((files) =>
      Object.assign(files[MODEL_CONFIG], { vocab_size: 262, additional_vocab_size: 11, pad_token_id: null }),
    ),
  },
  { name: 'just enough rows', files: changed((files) => (files[MODEL_CONFIG].vocab_size = 273)) },
];
