import { expect, onTestFinished, test, vi } from 'vitest';
import { withAnswers } from '../../server/src/engine/answers';
import { check } from '../../server/src/engine/check';
import { vet } from '../../server/src/engine/gate';
import { duplicateId } from '../../server/src/rules/duplicate-id';
import { chatFolder, CHATML, JINJA, retyped, TOKENIZER_CONFIG, TOKENIZER, tokensWith } from '../support/fixtures.mjs';
import { edited, folderOf, offsetOf, summarize } from '../support/harness.mjs';
import { sentencePiece } from '../support/other-models.mjs';

test('one broken template is not swapped for another, though it may be mended or left alone', () => {
  const files = { ...chatFolder(), [JINJA]: '{% if a %}<|note|>' };
  expect(() => edited(files, { kind: 'set-template', source: '{% if b %}' })).toThrow(/cause an error.*endif/);
  expect(summarize(edited(files, { kind: 'set-template', source: CHATML }))).toEqual([]);
  expect(summarize(edited(files, { kind: 'rename', token: '<|note|>', name: '<|memo|>' }))).toHaveLength(1);
});

test('one error on IDs lets no further one through', () => {
  const folder = folderOf(retyped(TOKENIZER_CONFIG, 'reserved_2', 'tool'));
  const start = offsetOf(folder, TOKENIZER, ': 265') + 1;
  const plan = () => ({ edits: [{ file: TOKENIZER, start, end: start + 3, text: '999' }] });
  expect(() => vet(folder, plan)).toThrow(/cause an error.*"<\|pad\|>"/);
});

test('a token that an error is about can still be renamed', () => {
  const files = chatFolder(tokensWith({ '<|note|>': ['<|note|>', 275] }));
  expect(summarize(edited(files, { kind: 'rename', token: '<|note|>', name: '<|memo|>' }))).toEqual(summarize(files));
});

test('findings are plain data', () => {
  const findings = check(folderOf(retyped(TOKENIZER_CONFIG, 'reserved_2', 'tool')));
  expect(findings[0].fixes).not.toEqual([]);
  expect(structuredClone(findings)).toEqual(findings);
});

test('a field of a binary file is shown on the setting that leads to it', () => {
  const config = { added_tokens_decoder: { 4: { content: '<|tool|>' } }, tokenizer_class: 'LlamaTokenizer' };
  const folder = folderOf({ 'tokenizer.model': sentencePiece(), [TOKENIZER_CONFIG]: config });
  const [{ at, message }] = check(folder)[0].related;
  expect([folder.textOf(at.file).slice(at), message]).toEqual([
    '"LlamaTokenizer"',
    'tokenizer.model, piece 4: Here "<slot_b>" is ID 4.',
  ]);
});

test('a fault of a binary file as a whole names no field', () => {
  const model = sentencePiece(['<unk>', '</s>', '<pad>'], 'Unigram', undefined, false);
  const [{ message }] = check(
    folderOf({ 'spiece.model': model, [TOKENIZER_CONFIG]: { tokenizer_class: 'T5Tokenizer' } }),
  );
  expect(message).toMatch(/^spiece\.model was trained/);
});

test('a result that lacked a slow answer is made again', async () => {
  let answer;
  const encode = () => answer ?? Promise.resolve().then(() => (answer = { error: 'late' }));
  const folder = folderOf(chatFolder(), {}, { encode });
  const rule = {
    name: 'probing',
    severity: 'info',
    askLibrary: (one) => [
      { at: { file: TOKENIZER, start: 0, end: 1 }, message: one.probe('encode', {})?.error ?? 'no answer' },
    ],
  };
  expect(check(folder, [rule])).toEqual([]);
  expect(
    (
      await withAnswers(
        () => folder,
        (current) => check(current, [rule]),
      )
    )[0].message,
  ).toBe('late');
});

test('a rule that crashes refuses the edit, and no setting hides its stack', () => {
  const crash = vi.spyOn(duplicateId, 'check').mockImplementation(() => null.gap);
  onTestFinished(() => crash.mockRestore());
  expect(() => edited(chatFolder(), { kind: 'add', tokens: ['<|a|>'] })).toThrow(/could not be checked.*duplicate-id/);
  const configuration = { rules: new Map([['duplicate-id', 'info']]), ignore: [{ file: 'added_tokens.json' }] };
  expect(check(folderOf(chatFolder(), configuration))).toMatchObject([
    { rule: 'internal-error', severity: 'warning', stack: expect.stringContaining('gate.test.mjs') },
  ]);
});
