import { bosProcessor, JINJA, TOKENIZER, without } from '../support/fixtures.mjs';
import { withBos, withRole, withTokenizer } from '../support/variations.mjs';

const plain = () => without(withBos(), JINJA);

export const faults = [
  {
    name: 'a stale ID',
    files: withTokenizer((json) => (json.post_processor = bosProcessor('<|endoftext|>', 0))),
    level: 'error',
    file: TOKENIZER,
    underlined: '0',
    says: '262',
    fix: /262/,
  },
  {
    name: 'the saved padding',
    files: withTokenizer(
      (json) =>
        (json.padding = {
          strategy: 'BatchLongest',
          direction: 'Right',
          pad_id: 0,
          pad_type_id: 0,
          pad_token: '<|pad|>',
        }),
    ),
    level: 'warning',
    file: TOKENIZER,
    underlined: '0',
    also: ['info saved-truncation'],
    fix: /265/,
    leaves: ['saved-truncation'],
  },
  {
    name: 'an undeclared token',
    files: withTokenizer((json) => (json.post_processor.special_tokens = {}), plain()),
    level: 'error',
    file: TOKENIZER,
    underlined: '<|endoftext|>',
    fix: /Declare/,
    gives: plain(),
  },
  {
    name: "another token than the role's",
    files: withRole('bos_token', '<|note|>', plain()),
    level: 'warning',
    file: TOKENIZER,
    underlined: '<|endoftext|>',
    fix: /add "<\|note/,
  },
];

export const quiet = [{ name: 'the right ID', files: plain() }];
