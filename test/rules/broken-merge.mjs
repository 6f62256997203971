import { TOKENIZER } from '../support/fixtures.mjs';
import { mergesText, slowFolder } from '../support/other-models.mjs';
import { SOUND, withTokenizer } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a result that is missing',
    files: withTokenizer(({ model }) => model.merges.push(['q', 'z'], ['z', 'q'])),
    level: 'error',
    file: TOKENIZER,
    underlined: `[\n        "q",\n        "z"\n      ]`,
    says: '"qz"',
    fix: /Remove 2 merges/,
    gives: SOUND,
  },
  {
    name: 'a cut-off merges.txt',
    files: { ...slowFolder(), 'merges.txt': mergesText().slice(0, -4) },
    level: 'error',
    file: 'merges.txt',
    underlined: 'us',
    says: 'cut off',
  },
  {
    name: 'mixed forms',
    files: withTokenizer(({ model }) => (model.merges[1] = 'h e')),
    level: 'error',
    file: TOKENIZER,
    underlined: '"h e"',
  },
];

export const quiet = [
  {
    name: 'merges as strings',
    files: withTokenizer(({ model }) => (model.merges = model.merges.map((merge) => merge.join(' ')))),
  },
  { name: 'a broken merges.txt that nothing reads', files: { ...SOUND, 'merges.txt': 'x' } },
];
