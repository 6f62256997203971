import { changed, chatFolder, MODEL_CONFIG } from '../support/fixtures.mjs';
import { visionFolder } from '../support/other-models.mjs';
import { folderWith } from '../support/variations.mjs';

const withConfig = (settings, files = visionFolder()) =>
  changed((all) => Object.assign(all[MODEL_CONFIG], settings), files);
const twoMedia = () => folderWith({ '<|reserved_5|>': '<|video_pad|>', '<|note|>': '<|image_pad|>' });

export const faults = [
  {
    name: "another token than the processor's",
    files: withConfig({ image_token_index: 271 }),
    level: 'warning',
    file: MODEL_CONFIG,
    underlined: '271',
    says: '"<|note|>", ID 272',
    fix: /Write 272/,
    gives: visionFolder(),
  },
  {
    name: 'no token, deep in the config',
    files: withConfig({ thinker_config: { audio_token_index: 279 } }),
    level: 'warning',
    file: MODEL_CONFIG,
    underlined: '279',
    says: 'no token',
  },
  {
    name: 'an ID far past the tokens that a processor could add',
    files: withConfig({ model_type: 'qwen2_5_vl', image_token_id: 9999 }, chatFolder()),
    level: 'warning',
    file: MODEL_CONFIG,
    underlined: '9999',
    says: 'no token',
  },
  {
    name: "another medium's token",
    files: withConfig({ image_token_id: 271 }, twoMedia()),
    level: 'warning',
    file: MODEL_CONFIG,
    underlined: '271',
    fix: /Write 272/,
  },
];

export const quiet = [
  { name: 'the right ID', files: visionFolder() },
  { name: 'a negative stand-in', files: withConfig({ image_token_index: -200 }) },
  {
    name: "the ID of the processor's patch token",
    files: changed(
      (files) => (files['processor_config.json'].patch_token = '<|endoftext|>'),
      withConfig({ image_token_index: 262 }),
    ),
  },
  { name: "a codec's IDs", files: withConfig({ codec_config: { audio_pad_token_id: 9999 } }) },
];
