// Seeded sequences of edits on sound folders.
import { Refusal } from '../../server/src/edits/plan';
import { slotsOf } from '../../server/src/folder/slots';
import {
  bosProcessor,
  changed,
  chatFolder,
  CHATML,
  FLAGS,
  GENERATION_CONFIG,
  MODEL_CONFIG,
  only,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  TOKENS,
  without,
} from './fixtures.mjs';
import { edited, folderOf } from './harness.mjs';
import { bertFolder, pieceFolder, slowFolder, v5Folder, visionFolder } from './other-models.mjs';
import { randomSource } from './random.mjs';

const NAMES = ['<|tool|>', '<think>', '</think>', '<é>', '<"\\$&>', "<'😀'>", '__proto__', '<|pad|>', 'er'];

const restyled = (style) =>
  Object.fromEntries(Object.entries(chatFolder()).map(([name, content]) => [name, style(content)]));

const STARTS = [
  () => chatFolder(),
  () => chatFolder(TOKENS, { inVocabulary: true }),
  () => only(chatFolder(), TOKENIZER),
  () =>
    changed((files) =>
      Object.assign(files[TOKENIZER_CONFIG], {
        tokenizer_class: 'GPT2Tokenizer',
        additional_special_tokens: ['<|note|>', '<|reserved_1|>'],
      }),
    ),
  () =>
    changed(
      (files) =>
        Object.assign(files[TOKENIZER_CONFIG], { chat_template: CHATML, bos_token: '<|endoftext|>' }) &&
        (files[TOKENIZER].post_processor = bosProcessor('<|endoftext|>', 262)),
    ),
  () =>
    changed(
      (files) => delete files[TOKENIZER_CONFIG].added_tokens_decoder,
      without(chatFolder(), MODEL_CONFIG, GENERATION_CONFIG),
    ),
  () => restyled((content) => textOf(content).replaceAll('\n', '\r\n')),
  () =>
    restyled((content) =>
      typeof content === 'string'
        ? content
        : JSON.stringify(content).replace(
            /[^\0-\x7f]/g,
            (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
          ),
    ),
  v5Folder,
  slowFolder,
  bertFolder,
  pieceFolder,
  () => pieceFolder('GemmaTokenizer'),
  () => pieceFolder('TokenizersBackend'),
  () => pieceFolder('LlamaTokenizer', /^<(unk|\/?s)>/),
  visionFolder,
];

/** Folders with a vocabulary whose IDs we do not know in some target. */
const UNKNOWN = [
  () => pieceFolder('NoSuchTokenizer'),
  ...['XLMRobertaTokenizer', 'CamembertTokenizer', 'MBartTokenizer'].map((name) => () => {
    const { 'tokenizer.model': model, ...rest } = pieceFolder(name);
    return { ...rest, 'sentencepiece.bpe.model': model };
  }),
  () => changed((files) => (files[TOKENIZER_CONFIG].added_tokens_decoder[1].content = '<begin>'), pieceFolder()),
  () =>
    changed(
      (files) => (files[TOKENIZER_CONFIG].tokenizer_class = 'BertJapaneseTokenizer'),
      without(bertFolder(), TOKENIZER),
    ),
  () => changed((files) => (files[TOKENIZER_CONFIG].tokenizer_class = 'CTRLTokenizer'), slowFolder()),
];

function randomRequest(random, folder) {
  const token = random.pick(slotsOf(folder)).content;
  return random.pick([
    { kind: 'rename', token, name: random.pick(NAMES) },
    { kind: 'add', tokens: [random.pick(NAMES)], special: random.chance(0.7), append: random.chance(0.3) },
    { kind: 'add', tokens: [random.pick(NAMES), random.pick(NAMES)], slot: token },
    { kind: 'remove', tokens: [token] },
    { kind: 'set-role', role: random.pick(['bos', 'eos', 'pad', 'unk']), token },
    {
      kind: 'set-flag',
      token,
      flags: { [random.pick(Object.keys(FLAGS))]: random.chance(0.5) },
      family: random.chance(0.3),
    },
    { kind: 'set-template', source: `{{ messages[0].content }}${random.pick(['', '<|im_end|>'])}` },
    { kind: 'renumber', consecutive: random.chance(0.5) },
  ]);
}

/** The edits of one sequence that were not refused, each with the folder before and after. */
export function randomEdits(seed) {
  const random = randomSource(seed);
  const steps = [];
  let before = folderOf(random.pick([...STARTS, ...UNKNOWN])());
  for (let step = 0; step < 6; step++) {
    const request = randomRequest(random, before);
    try {
      const after = edited(before, request);
      steps.push({ request, before, after });
      before = after;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return steps;
}

/** Whether an edit may take this name away: it names the token, or the token is a placeholder that it claims or renumbers. */
export function mayVanish({ kind, token, tokens = [] }, content) {
  if (kind === 'add' || kind === 'renumber') return /reserved_|unused/.test(content);
  return kind === 'rename' ? content === token : kind === 'remove' && tokens.includes(content);
}
