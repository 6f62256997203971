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
    name: 'a stop ID that is ordinary text',
    files: changed((files) => (files[GENERATION_CONFIG].eos_token_id = [264, 261])),
    level: 'warning',
    file: GENERATION_CONFIG,
    underlined: '261',
    says: 'ordinary text "user"',
    fix: /Remove 261/,
  },
  {
    name: 'a stop ID that is one byte',
    files: changed((files) => (files[GENERATION_CONFIG].eos_token_id = [264, 226])),
    level: 'warning',
    file: GENERATION_CONFIG,
    underlined: '226',
    fix: /Write 262/,
    gives: SOUND,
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
  { name: 'a stop at the end of a line', files: changed((files) => files[GENERATION_CONFIG].eos_token_id.push(198)) },
  { name: "the template's end of turn", files: withRole('eos_token', '<|endoftext|>') },
  { name: 'a role that is unset', files: changed((files) => (files[MODEL_CONFIG].bos_token_id = 1)) },
];
