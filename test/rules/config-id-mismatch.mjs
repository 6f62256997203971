import { changed, chatFolder, GENERATION_CONFIG, MODEL_CONFIG, without } from '../support/fixtures.mjs';
import { SOUND, withRole } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a stale EOS',
    files: changed((files) => (files[MODEL_CONFIG].eos_token_id = 2)),
    level: 'warning',
    file: MODEL_CONFIG,
    underlined: '2',
    says: '"#"',
    fix: /264/,
    gives: SOUND,
  },
  {
    name: 'a stop ID that is not the end of turn, which is the EOS',
    files: changed((files) => (files[GENERATION_CONFIG].eos_token_id = 262)),
    level: 'warning',
    file: GENERATION_CONFIG,
    underlined: '262',
    says: 'does not stop',
    fix: /Stop on/,
  },
  {
    name: 'a model that does not generate',
    files: changed(
      (files) => Object.assign(files[MODEL_CONFIG], { eos_token_id: 2, architectures: ['CLIPTextModel'] }),
      without(chatFolder(), GENERATION_CONFIG),
    ),
    level: 'info',
    file: MODEL_CONFIG,
    underlined: '2',
  },
  {
    name: 'a stale pad under text_config',
    files: changed((files) => (files[MODEL_CONFIG].text_config = { pad_token_id: 0 })),
    level: 'info',
    file: MODEL_CONFIG,
    underlined: '0',
    fix: /265/,
  },
];

export const quiet = [
  { name: "the template's end of turn", files: withRole('eos_token', '<|endoftext|>') },
  { name: 'a role that is unset', files: changed((files) => (files[MODEL_CONFIG].bos_token_id = 1)) },
];
