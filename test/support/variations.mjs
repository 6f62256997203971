// The sound chat folder, and ways to vary it.
import {
  ADDED_TOKENS,
  bosProcessor,
  changed,
  chatFolder,
  JINJA,
  only,
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  TOKENIZER,
  tokensWith,
} from './fixtures.mjs';

export const SOUND = chatFolder();
export const ADDED = only(SOUND, ADDED_TOKENS);
export const folderWith = (changes, options) => chatFolder(tokensWith(changes), options);
export const withTemplate = (source, files = SOUND) => ({ ...files, [JINJA]: source });
export const withRole = (key, value, files) =>
  changed((all) => [TOKENIZER_CONFIG, TOKENS_MAP].forEach((name) => (all[name][key] = value)), files);
export const withSettings = (settings, files) =>
  changed((all) => Object.assign(all[TOKENIZER_CONFIG], settings), files);
export const withTokenizer = (change, files) => changed((all) => change(all[TOKENIZER]), files);
export const withGap = () =>
  folderWith({ '<|reserved_3|>': null, '<|reserved_4|>': ['<|reserved_4|>', 270], '<|note|>': null });
export const withBos = () =>
  withTokenizer(
    (json) => (json.post_processor = bosProcessor('<|endoftext|>', 262)),
    withRole('bos_token', '<|endoftext|>'),
  );
/** Only the tokenizers library can tell what is wrong with it. */
export const BAD_PATTERN = withTokenizer(
  (json) => (json.normalizer = { type: 'Replace', pattern: { Regex: '(' }, content: '' }),
);
