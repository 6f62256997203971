import { changed, chatFolder, GC, MC, without } from '../support/fixtures.mjs';
import { SOUND, withRole } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a stale EOS',
    files: changed((files) => (files[MC].eos_token_id = 2)),
    level: 'warning',
    file: MC,
    underlined: '2',
    says: '"#"',
    fix: /264/,
    gives: SOUND,
  },
  {
    name: 'a stop ID that is not the end of turn, which is the EOS',
    files: changed((files) => (files[GC].eos_token_id = 262)),
    level: 'warning',
    file: GC,
    underlined: '262',
    says: 'does not stop',
    fix: /Stop on/,
  },
  {
    name: 'a model that does not generate',
    files: changed(
      (files) => Object.assign(files[MC], { eos_token_id: 2, architectures: ['CLIPTextModel'] }),
      without(chatFolder(), GC),
    ),
    level: 'info',
    file: MC,
    underlined: '2',
  },
  {
    name: 'a stale pad under text_config',
    files: changed((files) => (files[MC].text_config = { pad_token_id: 0 })),
    level: 'info',
    file: MC,
    underlined: '0',
    fix: /265/,
  },
];

export const quiet = [
  { name: "the template's end of turn", files: withRole('eos_token', '<|endoftext|>') },
  { name: 'a role that is unset', files: changed((files) => (files[MC].bos_token_id = 1)) },
];
