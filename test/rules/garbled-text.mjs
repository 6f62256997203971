import { BYTE_LEVEL, TOKENIZER } from '../support/fixtures.mjs';
import { bertFolder } from '../support/other-models.mjs';
import { folderWith, withTokenizer } from '../support/variations.mjs';

const fault = (name, files, underlined, fix) => ({ name, files, level: 'warning', file: TOKENIZER, underlined, fix });

export const faults = [
  fault('an accented word', folderWith({ '<|note|>': 'smörgås' }), 'smörgås'),
  fault(
    'no decoder',
    withTokenizer((json) => (json.decoder = null)),
    '"decoder"',
    /ByteLevel/,
  ),
  fault(
    'white space that is dropped',
    withTokenizer(
      (json) => (json.pre_tokenizer = { type: 'Sequence', pretokenizers: [{ type: 'Whitespace' }, BYTE_LEVEL] }),
    ),
    '"Whitespace"',
    /Remove/,
  ),
  fault(
    'line breaks that become spaces',
    withTokenizer(
      (json) =>
        (json.pre_tokenizer = {
          type: 'Sequence',
          pretokenizers: [{ type: 'Whitespace' }, { ...BYTE_LEVEL, add_prefix_space: true }],
        }),
    ),
    '"Whitespace"',
    /Remove/,
  ),
];

export const quiet = [
  { name: 'a word of another script', files: folderWith({ '<|note|>': '你好' }) },
  { name: 'WordPiece', files: bertFolder() },
];
