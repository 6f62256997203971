import { MODEL_CONFIG, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { bertFolder } from '../support/other-models.mjs';
import { withSettings } from '../support/variations.mjs';

const cased = (settings) => ({
  'vocab.txt': '[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nparis\nParis\n',
  [MODEL_CONFIG]: { model_type: 'bert', max_position_embeddings: 8 },
  [TOKENIZER_CONFIG]: { model_max_length: 8, ...settings },
});

export const faults = [
  {
    name: 'a cased vocabulary with the default',
    files: cased({}),
    level: 'warning',
    file: MODEL_CONFIG,
    underlined: '"bert"',
    says: '"Paris"',
    fix: /false/,
    gives: cased({ do_lower_case: false }),
  },
  {
    name: 'a setting against tokenizer.json',
    files: withSettings({ do_lower_case: false }, bertFolder()),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: 'false',
    fix: /true/,
  },
];

export const quiet = [{ name: 'a cased vocabulary that is kept so', files: cased({ do_lower_case: false }) }];
