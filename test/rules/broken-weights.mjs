import { MODEL_CONFIG, without } from '../support/fixtures.mjs';
import { EMBEDDING, INDEX, MEAN, rows, sharded, WEIGHTS, withHeader, withWeights } from '../support/weights.mjs';

const SOUND = withWeights();
const damaged = (name, bytes, says) => ({
  name,
  files: { ...SOUND, [WEIGHTS]: bytes },
  level: 'error',
  file: MODEL_CONFIG,
  underlined: '"llama"',
  says,
  inModel: true,
});
const tensor = (shape, data_offsets) =>
  withHeader({ [EMBEDDING]: { dtype: 'F32', shape, data_offsets } }, Buffer.alloc(16));

export const faults = [
  damaged('a download that stopped', SOUND[WEIGHTS].subarray(0, 9000), 'is cut off: it has 9,000 bytes'),
  damaged('an empty file', Buffer.of(), 'is empty'),
  damaged('an absurd length', Buffer.alloc(64, 0xff), 'length of a header'),
  damaged('a tensor outside the file', tensor([2, 2], [2 ** 40, 2 ** 40 + 16]), 'wrong place'),
  damaged('a shape that does not fit its bytes', tensor([3, 2], [0, 16]), 'damaged entry'),
  damaged('a web page', '<!DOCTYPE html><p>Sign in', 'web page'),
  {
    name: 'an index that is cut off',
    files: { ...sharded(), [INDEX]: '{"weight_map": {' },
    level: 'error',
    file: INDEX,
    underlined: '{',
    says: 'no valid JSON',
    inModel: true,
  },
  {
    name: 'a shard outside the folder',
    files: sharded(SOUND, '../other.safetensors'),
    level: 'error',
    file: INDEX,
    underlined: '"../other.safetensors"',
    says: 'outside',
    inModel: true,
  },
  {
    name: 'a row of NaN',
    files: withWeights(rows(280, { 264: MEAN.with(3, NaN) })),
    level: 'error',
    file: MODEL_CONFIG,
    underlined: '"llama"',
    says: 'the row of "<|im_end|>"',
  },
];

export const quiet = [
  { name: 'shards', files: sharded() },
  { name: 'a shard that was not downloaded', files: without(sharded(), 'part-1.safetensors') },
  { name: 'an LFS pointer', files: { ...SOUND, [WEIGHTS]: 'version https://git-lfs.github.com/spec/v1\n' } },
  { name: 'a damaged file that is not loaded', files: { ...SOUND, 'optimizer.safetensors': 'x' } },
];
