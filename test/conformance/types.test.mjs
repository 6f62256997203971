// Each field that loaders read, with each type of JSON value: we report a fault exactly where transformers fails.
import { expect, test } from 'vitest';
import { check, isSerious } from '../../server/src/engine/check';
import {
  GENERATION_CONFIG,
  JINJA,
  MODEL_CONFIG,
  TOKENIZER_CONFIG,
  TOKENS_MAP,
  without,
  writeFolder,
} from '../support/fixtures.mjs';
import { folderOf } from '../support/harness.mjs';
import { SOUND } from '../support/variations.mjs';
import { judge, VERSIONS } from './judge.mjs';

const VALUES = [null, true, false, 7, 1.5, 'x', [], ['x'], [7], {}, { a: 1 }];
const WHOLE_FILE = '';

const FIELDS = {
  [TOKENIZER_CONFIG]:
    'added_tokens_decoder additional_special_tokens extra_special_tokens bos_token unk_token chat_template ' +
    'tokenizer_class auto_map model_max_length model_input_names padding_side truncation_side split_special_tokens ' +
    'clean_up_tokenization_spaces add_prefix_space add_bos_token add_eos_token init_inputs fast_tokenizer_files',
  [TOKENS_MAP]: 'additional_special_tokens unk_token',
  [MODEL_CONFIG]:
    'model_type architectures auto_map vocab_size hidden_size bos_token_id eos_token_id pad_token_id tie_word_embeddings',
  [GENERATION_CONFIG]: 'bos_token_id eos_token_id pad_token_id',
};

/** The map is read only where the config lists no tokens, and the config's template only where no file has one. */
function filesWith(file, field, value) {
  const files = structuredClone(field === 'chat_template' ? without(SOUND, JINJA) : SOUND);
  if (file === TOKENS_MAP) delete files[TOKENIZER_CONFIG].added_tokens_decoder;
  return { ...files, [file]: field === WHOLE_FILE ? JSON.stringify(value) : { ...files[file], [field]: value } };
}

/** These have a type that some model or call takes, or they fail only in generate(), which models.test.mjs runs. */
const UNJUDGED = [
  /chat_template (\[\]|\{)/,
  /model_max_length 1.5/,
  /fast_tokenizer_files \[7/,
  /^config.json ( \{|model_type "x"|architectures \[7|vocab_size 7|hidden_size|\w+(size|embeddings) null)/,
  /^generation_config.json [be]os_token_id .*["{]/,
];

const cases = Object.entries(FIELDS)
  .flatMap(([file, fields]) =>
    [WHOLE_FILE, ...fields.split(' ')].flatMap((field) =>
      VALUES.map((value) => ({
        name: `${file} ${field} ${JSON.stringify(value)}`,
        files: filesWith(file, field, value),
      })),
    ),
  )
  .filter(({ name }) => !UNJUDGED.some((pattern) => pattern.test(name)));

test.each(VERSIONS)('transformers %s', async (version) => {
  const results = await judge(
    version,
    cases.map(({ files }) => ({ used: writeFolder(files) })),
  );
  const wrong = cases.flatMap(({ name, files }, index) => {
    const findings = check(folderOf(files, { targets: [version] })).filter(isSerious);
    const isSaidToRaise = findings.some(
      ({ rule, severity }) => severity === 'error' && /invalid-value|version-skew/.test(rule),
    );
    const { raises } = results[index];
    if (raises) return findings.length ? [] : `missed ${name}: ${raises.slice(0, 90)}`;
    return isSaidToRaise ? `false alarm ${name}` : [];
  });
  expect(wrong).toEqual([]);
});
