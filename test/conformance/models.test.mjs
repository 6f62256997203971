// What we say of weights, adapters, processors and SentencePiece models, held against PyTorch, PEFT and sentencepiece.

import path from 'node:path';
import { expect, test } from 'vitest';

import { runJson } from '../support/cli.mjs';
import {
  chatFolder,
  JINJA,
  MODEL_CONFIG,
  only,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  writeFolder,
} from '../support/fixtures.mjs';
import { fixed, textsOf } from '../support/harness.mjs';
import { seeds } from '../support/random.mjs';
import { randomEdits } from '../support/random-edits.mjs';
import { RULE_CASES } from '../support/rule-cases.mjs';
import { rows, withWeights } from '../support/weights.mjs';
import { judge } from './judge.mjs';

const tokenizer = () => only(chatFolder(), TOKENIZER, TOKENIZER_CONFIG, JINJA);
const raised = (results) => results.map(({ raises }) => raises !== undefined);

test('the model raises on each error about it, and not on the sound folder or after the fix', async () => {
  const faults = Object.values(RULE_CASES).flatMap((cases) =>
    cases.faults.filter(({ inModel, level }) => inModel && level === 'error'),
  );
  const withModel = (files) =>
    Object.keys(files).some((name) => name.includes('.safetensors'))
      ? files
      : withWeights(rows(), { ...files, [MODEL_CONFIG]: JSON.parse(textOf(files[MODEL_CONFIG])) });
  const broken = faults.map(({ files }) => withModel(files));
  const sound = [
    withWeights(),
    ...faults.flatMap(({ fix }, index) => (fix ? [textsOf(fixed(broken[index], fix))] : [])),
  ];

  const results = await judge(
    'torch',
    [...broken, ...sound].map((files) => ({ action: 'load', folder: writeFolder(files) })),
  );
  expect(faults.filter((_, index) => !results[index].raises).map(({ name }) => name)).toEqual([]);
  expect(results.slice(broken.length)).toEqual(sound.map(() => ({})));
});

test('an adapter that outgrew its base raises, and a processor does not find the template', async () => {
  const outgrown = RULE_CASES['embedding-size'].faults.filter(({ level }) => level === 'warning');
  const [{ files, gives }] = RULE_CASES['processor-template'].faults;
  const results = await judge('torch', [
    ...outgrown.map((fault) => ({ action: 'load_adapter', folder: writeFolder(fault.files) })),
    ...[files, gives].map((folder) => ({ action: 'chat', folder: writeFolder(folder) })),
  ]);
  expect(results.map(({ raises }) => raises)).toEqual([
    expect.stringMatching(/IndexError/),
    expect.stringMatching(/size mismatch/),
    expect.stringMatching(/size mismatch/),
    expect.stringMatching(/chat template/),
    undefined,
  ]);
});

test('each LoraConfig that a message gives trains the rows, and the adapter that it saves is then quiet', async () => {
  const small = { hidden_size: 16, intermediate_size: 8, num_attention_heads: 2, num_hidden_layers: 1 };
  const pair = {
    d_model: 16,
    encoder_layers: 1,
    decoder_layers: 1,
    encoder_attention_heads: 2,
    decoder_attention_heads: 2,
    decoder_start_token_id: 0,
  };
  const models = [
    { model_type: 'llama', ...small },
    { model_type: 'llama', ...small, tie_word_embeddings: true },
    { model_type: 'gpt_neox', ...small },
    { model_type: 'gpt2', n_embd: 16, n_head: 2, n_layer: 1 },
    { model_type: 't5', d_model: 16, d_ff: 8, num_layers: 1, decoder_start_token_id: 0 },
    { model_type: 'bart', ...pair },
    { model_type: 'marian', ...pair },
  ].map((settings) => ({ action: 'save', settings, folder: writeFolder(tokenizer()) }));
  expect(await judge('torch', models)).toEqual(models.map(() => ({})));

  const untrainedIn = (folder) => runJson(['check', folder]).findings.filter(({ rule }) => rule === 'untrained-token');
  const jobs = models.flatMap(({ folder }) => {
    const advised = /LoraConfig (.*)\.$/.exec(untrainedIn(folder)[0].message)[1].split(', or ');
    return ['', ...advised].map((lora) => ({
      action: 'train',
      folder,
      lora: lora.replace(' with ', ', '),
      output: writeFolder(tokenizer()),
    }));
  });

  const results = await judge('torch', jobs);
  expect(results).toEqual(jobs.map(({ lora }) => ({ moved: lora ? [263, 264] : [] })));
  expect(jobs.map(({ output }) => untrainedIn(output).length)).toEqual(jobs.map(({ lora }) => (lora ? 0 : 1)));
});

test('sentencepiece loads each model that we wrote, and matches a claimed piece', async () => {
  const steps = seeds(400)
    .flatMap(randomEdits)
    .filter(
      ({ before, after }) =>
        before.file('tokenizer.model') !== after.file('tokenizer.model') &&
        after.editedNames.includes('tokenizer.model'),
    );
  const fileOf = ({ after }) => path.join(writeFolder(textsOf(after)), 'tokenizer.model');
  const results = await judge(
    'torch',
    steps.map((step) => ({ action: 'pieces', file: fileOf(step), text: step.request.tokens?.[0] ?? '' })),
  );
  expect(steps.length).toBeGreaterThan(30);
  expect(raised(results)).not.toContain(true);

  for (const [index, { request, after }] of steps.entries()) {
    const [{ pieces, eos, ids }, { vocabulary }] = [results[index], after.facts('sentencePiece')];
    expect([pieces, eos]).toEqual([pieces.map((_, id) => vocabulary.contentOf(id)), 2]);
    if (request.kind === 'add') expect(ids).toContain(vocabulary.idOf(request.tokens[0]));
  }
});
