import { changed, chatFolder, MODEL_CONFIG, TOKENIZER_CONFIG, without } from '../support/fixtures.mjs';

const classless = () => changed((files) => delete files[TOKENIZER_CONFIG].tokenizer_class);

export const faults = [
  {
    name: 'neither a class nor a model type',
    files: without(classless(), MODEL_CONFIG),
    targets: ['v4'],
    level: 'info',
    file: TOKENIZER_CONFIG,
    underlined: '{',
    says: 'transformers 4',
    fix: /PreTrainedTokenizerFast/,
  },
];

export const quiet = [{ name: 'a class alone', files: without(chatFolder(), MODEL_CONFIG) }];
