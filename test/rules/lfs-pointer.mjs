import { TOKENIZER } from '../support/fixtures.mjs';
import { SOUND } from '../support/variations.mjs';

const LFS = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`;

export const faults = [
  {
    name: 'tokenizer.json',
    files: { ...SOUND, [TOKENIZER]: LFS },
    level: 'error',
    file: TOKENIZER,
    underlined: LFS.split('\n')[0],
  },
];

export const quiet = [
  {
    name: 'a file that no target reads',
    files: { ...SOUND, 'tokenizer.model': new TextEncoder().encode(LFS), 'vocab.json': LFS },
  },
];
