import { changed, GC, MC, TC, without } from '../support/fixtures.mjs';
import { SOUND, withRole, withTemplate } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a base model with a template',
    files: withRole(
      'eos_token',
      '<|endoftext|>',
      changed((files) => (files[GC].eos_token_id = 262)),
    ),
    level: 'warning',
    file: GC,
    underlined: '262',
    says: '<|im_end|>',
    fix: /Stop on/,
  },
  {
    name: 'a generation config without the key',
    files: changed((files) => delete files[GC].eos_token_id),
    level: 'warning',
    file: GC,
    underlined: '{',
    fix: /Stop on/,
  },
  {
    name: 'no model config',
    files: without(withRole('eos_token', '<|endoftext|>'), MC, GC),
    level: 'info',
    file: TC,
    underlined: '<|endoftext|>',
    fix: /eos token/,
    gives: without(SOUND, MC, GC),
  },
];

export const quiet = [
  {
    name: 'a turn that ends in plain text',
    files: withTemplate(
      '{% for m in messages %}{{ m.content }}\n###{% endfor %}',
      changed((files) => delete files[GC].eos_token_id),
    ),
  },
  {
    name: 'a reward model',
    files: changed(
      (files) => (files[MC].architectures = ['LlamaForSequenceClassification']),
      changed((files) => delete files[GC].eos_token_id),
    ),
  },
];
