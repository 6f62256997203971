import {
  changed,
  CHATML,
  GENERATION_CONFIG,
  JINJA,
  MODEL_CONFIG,
  TOKENIZER_CONFIG,
  without,
} from '../support/fixtures.mjs';
import { SOUND, withRole, withTemplate } from '../support/variations.mjs';
import { adapter, withWeights } from '../support/weights.mjs';

const closedTwice = (files) =>
  withTemplate(
    CHATML.replace('message.content', "message.content + ('<|note|>' if message.role == 'assistant' else '')"),
    files,
  );

export const faults = [
  {
    name: 'a base model with a template',
    files: withRole(
      'eos_token',
      '<|endoftext|>',
      changed((files) => (files[GENERATION_CONFIG].eos_token_id = 262)),
    ),
    level: 'warning',
    file: GENERATION_CONFIG,
    underlined: '262',
    says: '<|im_end|>',
    fix: /Stop on/,
  },
  {
    name: 'a generation config without the key',
    files: changed((files) => delete files[GENERATION_CONFIG].eos_token_id),
    level: 'warning',
    file: GENERATION_CONFIG,
    underlined: '{',
    fix: /Stop on/,
  },
  {
    name: 'no model config',
    files: without(withRole('eos_token', '<|endoftext|>'), MODEL_CONFIG, GENERATION_CONFIG),
    level: 'info',
    file: TOKENIZER_CONFIG,
    underlined: '<|endoftext|>',
    fix: /eos token/,
    gives: without(SOUND, MODEL_CONFIG, GENERATION_CONFIG),
  },
  {
    name: 'a reply that is closed before its turn is, and no stop on either',
    files: closedTwice(changed((files) => delete files[GENERATION_CONFIG].eos_token_id)),
    level: 'warning',
    file: GENERATION_CONFIG,
    underlined: '{',
    says: '<|im_end|>',
    fix: /Stop on/,
  },
  {
    name: 'a reply that no token ends',
    files: withTemplate('{% for m in messages %}{{ m.content }}\n###{% endfor %}'),
    level: 'warning',
    file: JINJA,
    underlined: 'm.content',
    says: 'Print eos_token',
  },
  {
    name: 'an adapter whose base stops on another token',
    files: adapter(changed((files) => (files[MODEL_CONFIG].eos_token_id = 262), withWeights())),
    level: 'warning',
    file: 'adapter_config.json',
    underlined: '"base"',
    says: 'eos_token_id=[262, 264]',
  },
];

export const quiet = [
  { name: 'a reply that is closed before its turn is', files: closedTwice() },
  { name: 'the same with no model config', files: closedTwice(without(SOUND, MODEL_CONFIG, GENERATION_CONFIG)) },
  {
    name: 'a turn that ends in a stop string',
    files: withTemplate(
      '{% for m in messages %}{{ m.content }}\n###{% endfor %}',
      changed((files) => (files[GENERATION_CONFIG].stop_strings = ['###'])),
    ),
  },
  {
    name: 'a reward model',
    files: changed(
      (files) => (files[MODEL_CONFIG].architectures = ['LlamaForSequenceClassification']),
      changed((files) => delete files[GENERATION_CONFIG].eos_token_id),
    ),
  },
];
