import { chatFolder, TOKENIZER_CONFIG, TOKENIZER, without } from '../support/fixtures.mjs';
import { slowFolder } from '../support/other-models.mjs';
import { withSettings } from '../support/variations.mjs';
import { withWeights } from '../support/weights.mjs';

const LOST = without(withWeights(), TOKENIZER);

export const faults = [
  {
    name: 'weights without tokenizer.json',
    files: LOST,
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '"PreTrainedTokenizerFast"',
  },
  {
    name: 'half of a vocabulary',
    files: without(slowFolder(withWeights()), 'merges.txt'),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '"GPT2Tokenizer"',
    says: 'merges.txt',
  },
];

export const quiet = [
  { name: 'settings without weights', files: without(chatFolder(), TOKENIZER) },
  { name: 'a vocabulary that we do not read', files: { ...LOST, 'tekken.json': '{}' } },
  {
    name: 'a class that needs no file',
    files: withSettings({ tokenizer_class: 'ByT5Tokenizer' }, without(withWeights(), TOKENIZER)),
  },
];
