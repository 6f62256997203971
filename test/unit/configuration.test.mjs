import { expect, test } from 'vitest';
import { entrySplices, readConfiguration } from '../../server/src/engine/configuration-file';
import { TextBuffer } from '../../server/src/text/text-buffer';
import { chatFolder, TOKENIZER_CONFIG, tokensWith } from '../support/fixtures.mjs';
import { summarize } from '../support/harness.mjs';

const read = (value) => readConfiguration(TextBuffer.from(typeof value === 'string' ? value : JSON.stringify(value)));
const FAULTY = chatFolder(tokensWith({ '<|im_start|>': { single_word: true } }));

// What users have stored must open whole in every later release, so this text never changes.
const FIRST_FORMAT = `{
  "$schema": "./schema.json",
  "targets": ["v5", "tokenizers"],
  "rules": { "pad-is-eos": "off", "id-gap": "error" },
  "ignore": [{ "rule": "unmatchable-marker", "token": "<s>", "file": "tokenizer_config.json" }],
  "placeholders": ["<spare_{n}>"]
}`;

test('the first format opens whole', () => {
  expect(read(FIRST_FORMAT)).toEqual({
    ignoreSpans: [expect.anything()],
    problems: [],
    configuration: {
      targets: ['v5', 'tokenizers'],
      rules: new Map([
        ['pad-is-eos', 'off'],
        ['id-gap', 'error'],
      ]),
      ignore: [{ rule: 'unmatchable-marker', token: '<s>', file: 'tokenizer_config.json' }],
      placeholders: ['<spare_{n}>'],
      datasets: [],
      folderPath: '',
    },
  });
});

test.each([
  [{ rules: { 'unmatchable-marker': 'off' } }, []],
  [{ rules: { 'unmatchable-marker': 'error' } }, ['error']],
  [{ ignore: [{ token: '<|im_start|>' }] }, []],
  [{ ignore: [{ rule: 'unmatchable-marker', file: `models/a/${TOKENIZER_CONFIG}` }] }, []],
  [{ ignore: [{ rule: 'unmatchable-marker', file: `models/b/${TOKENIZER_CONFIG}` }] }, ['warning']],
  [{ ignore: [{ rule: 'unmatchable-marker', token: '<|im_end|>' }] }, ['warning']],
])('%j leaves %j', (settings, levels) => {
  const findings = summarize(FAULTY, { ...read(settings).configuration, folderPath: 'models/a/' });
  expect(findings.map((finding) => finding.split(' ')[0])).toEqual(levels);
});

test.each([
  [{ rules: { 'pad-is-oes': 'off' } }, 'Did you mean "pad-is-eos"?'],
  [{ targets: ['v6'] }, 'v5, v4, tokenizers and llama.cpp'],
  [{ ignores: [] }, 'Did you mean "ignore"?'],
  [{ ignore: [{}] }, 'everything'],
  [{ placeholders: ['<spare>'] }, '{n}'],
  ['{"rules":', 'ends before'],
])('%j is explained', (settings, message) => expect(read(settings).problems[0].message).toContain(message));

test('an entry is added without touching the rest', () => {
  const text = TextBuffer.from(FIRST_FORMAT);
  const after = text.spliced(entrySplices(text, 'ignore', { rule: 'id-gap' })).text.toString();
  expect(after).toBe(FIRST_FORMAT.replace('" }],', '" }, {"rule": "id-gap"}],'));
});
