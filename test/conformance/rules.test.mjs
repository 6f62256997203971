// For each fault that a rule calls an error, the real loader does what the message says.
import { Tokenizer } from 'tokenizers';
import { beforeAll, expect, test } from 'vitest';
import { check } from '../../server/src/engine/check';
import { RECORD_ONLY_RULES, RULE_GROUPS, RULES } from '../../server/src/rules';
import { GENERATION_CONFIG, JINJA, TOKENIZER, writeFolder } from '../support/fixtures.mjs';
import { fixed, folderOf, textsOf } from '../support/harness.mjs';
import { WITH_LIBRARY } from '../support/library.mjs';
import { RULE_CASES } from '../support/rule-cases.mjs';
import { judge, VERSIONS } from './judge.mjs';

const TEXT = 'Hello world';
/** These speak of what we can read or have written, not of a loader. */
const ABOUT_US = ['too-large', 'unreadable-file', 'interrupted-edit'];
/** These are in models.test.mjs, rows.test.mjs and exports.test.mjs. */
const ELSEWHERE = [
  'broken-weights',
  'embedding-size',
  ...[...RULE_GROUPS.Exports, ...RECORD_ONLY_RULES].map(({ name }) => name),
];

const errors = Object.entries(RULE_CASES).flatMap(([rule, { faults }]) =>
  faults
    // A tokenizer does not open the generation config, and needs a vocabulary to load at all.
    .filter(
      ({ files, level, file, inModel }) =>
        level === 'error' &&
        !inModel &&
        !ELSEWHERE.includes(rule) &&
        file !== GENERATION_CONFIG &&
        [TOKENIZER, 'vocab.json', 'tokenizer.model', 'spiece.model'].some((name) => name in files),
    )
    .map(({ name, files, targets, fix }) => {
      const folder = folderOf(files, targets && { targets }, WITH_LIBRARY);
      return {
        rule,
        name,
        files,
        folder,
        fix,
        message: check(folder).find((finding) => finding.rule === rule).message,
      };
    }),
);

const real = {};
beforeAll(async () => {
  const jobs = errors
    .flatMap(({ files, folder, fix }) => [files, fix ? textsOf(fixed(folder, fix)) : files])
    .map((files) => ({ folder: writeFolder(files), text: TEXT }));
  await Promise.all(VERSIONS.map(async (version) => (real[version] = await judge(version, jobs))));
});

const idIn = (result, content) => (Object.hasOwn(result.ids, content) ? result.ids[content] : undefined);
const quoted = (message, pattern) => pattern.exec(message)?.slice(1) ?? expect.fail(`${pattern} is not in: ${message}`);

const raises = ({ v4, v5, message, files }) => {
  const named = /transformers 4 raises/.test(message) ? [v4] : /transformers 5 raises/.test(message) ? [v5] : [v4, v5];
  // Version 4 skips the last line of merges.txt.
  for (const result of 'merges.txt' in files ? [v5] : named) expect(result.raises, message).toBeDefined();
};

const CLAIMS = {
  'json-syntax': (found) =>
    found.message.includes('whatever opens')
      ? expect(() => JSON.parse(found.files[check(found.folder)[0].at.file])).toThrow()
      : raises(found),
  encoding: raises,
  'lfs-pointer': raises,
  'pasted-page': raises,
  'merge-conflict': (found) =>
    found.message.includes('prints the marks')
      ? expect(JSON.stringify(found.v5.chat)).toContain('<<<<<<<')
      : raises(found),
  'invalid-value': (found) => {
    const { v4, v5, message } = found;
    if (message.includes('encodes no text')) expect([v4.raises, v5.decoded]).toEqual([expect.any(String), '']);
    else if (message.includes('passes over')) expect([v4.raises, v5.raises]).toEqual([undefined, undefined]);
    else if (message.includes('first use'))
      expect(v5.encoded.raises ?? v5.lookedUp.raises ?? v5.chat.raises).toBeDefined();
    else raises(found);
  },
  'broken-merge': raises,
  'cut-off-vocabulary': ({ v5, message }) =>
    message.startsWith('vocab.json') ? expect(v5.raises).toBeDefined() : expect(v5.merges).toBe(0),
  'duplicate-token': ({ v5, message }) =>
    expect(Object.keys(v5.ids)).toHaveLength(/move down|is lost/.test(message) ? 272 : 273),
  'duplicate-id': ({ files, message }) => {
    const [id, first, second] = quoted(message, /^ID (\d+) is given to both ["'](.+)["'] and "(.+?)" in/);
    const tokenizer = Tokenizer.fromString(files[TOKENIZER]);
    expect(tokenizer.tokenToId(first)).toBe(Number(id));
    expect(tokenizer.tokenToId(second) === Number(id)).toBe(message.includes('share one row'));
  },
  'id-conflict': ({ v5, message }) => {
    const [content, id] = quoted(message, /In transformers 5.*?, "(.+?)" loads as .*?ID (\d+)/);
    expect(idIn(v5, content)).toBe(Number(id));
  },
  'id-shift': ({ v5, message }) => {
    const [content, id] = quoted(message, /^"(.+?)" is written as ID \d+ but (?:loads as (\d+)|is not loaded)/);
    expect(idIn(v5, content)).toBe(id && Number(id));
  },
  'post-processor-id': ({ v5, message }) =>
    message.includes('panics')
      ? expect(v5.encoded.raises).toMatch(/Panic/)
      : expect(v5.encoded[0]).toBe(Number(quoted(message, /writes ID (\d+)/))),
  'missing-unk': ({ v4 }) => expect(v4.encoded.raises).toMatch(/Unk token/),
  'class-mismatch': ({ v4, v5, message }) => {
    if (message.includes('raises')) expect([v4.raises, v5.raises]).toEqual([undefined, expect.any(String)]);
    else if (message.includes('Helloworld')) expect([v4.decoded, v5.decoded]).toEqual([TEXT, 'Helloworld']);
    else if (message.includes('unknown token')) expect([v4.decoded, v5.decoded]).toEqual([TEXT, '!!']);
    // Two words or ten letters, between [CLS] and [SEP].
    else expect([v4.encoded.length, v5.encoded.length]).toEqual([4, 12]);
  },
  'version-skew': (found) => {
    const { v4, v5, message } = found;
    if (message.includes('5 raises')) expect([v4.raises, v5.raises]).toEqual([undefined, expect.any(String)]);
    else if (message.includes('raises')) expect([v4.raises, v5.raises]).toEqual([expect.any(String), undefined]);
    else if (message.includes('drops this merge')) expect([v4.merges, v5.merges]).toEqual([5, 6]);
    else expect([idIn(v4, '<|x|>'), idIn(v5, '<|x|>')]).toEqual([273, undefined]);
  },
  'template-raises': ({ v4, v5, message }) =>
    [v4, v5].forEach(({ chat, toolChat }) =>
      expect((message.includes('tool') ? toolChat : chat).raises).toMatch(/^(Undefined|Security)Error/),
    ),
  'template-syntax': ({ v4, v5, files }) =>
    [v4, v5].forEach(({ chat }) => expect(chat.raises, files[JINJA]).toMatch(/^Template(Syntax|Assertion)Error/)),
};

test('every rule that reports errors has a claim and a case', () => {
  const names = RULES.filter(
    ({ name, severity }) => severity === 'error' && ![...ABOUT_US, ...ELSEWHERE].includes(name),
  ).map(({ name }) => name);
  expect(Object.keys(CLAIMS).sort()).toEqual(names.toSorted());
  expect(new Set(errors.map(({ rule }) => rule))).toEqual(new Set(names));
});

test.each(errors.map((error, index) => [error.rule, error.name, error, index]))('%s: %s', (rule, _, error, index) => {
  CLAIMS[rule]({ ...error, v4: real.v4[2 * index], v5: real.v5[2 * index] });
  if (error.fix) expect(real.v5[2 * index + 1].raises, 'after the fix').toBeUndefined();
});
