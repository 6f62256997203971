import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { RECORD_ONLY_RULES } from '../../server/src/rules';
import { run, runJson } from '../support/cli.mjs';
import { cli, cliJson } from '../support/command.mjs';
import { chatFolder, CHATML, JINJA, writeFolder } from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';
import { killingChildren } from '../support/mishaps.mjs';
import { chat, jsonl, markedFolder, turn, writeData } from '../support/rows.mjs';
import { withTokenizer } from '../support/variations.mjs';
import { DECAYED, rows as embedding, withWeights } from '../support/weights.mjs';

const model = writeFolder(markedFolder());
const SOUND = chat('Hi', 'Hello');
const LIMITED = ['--max-length', '64', '--assistant-only'];
const checked = (content, flags = LIMITED, folder = model) =>
  runJson(['check-data', folder, writeData(content), ...flags]);
const placed = ({ findings }) => findings.map(({ rule, severity, line }) => `${severity} ${rule} ${line}`);
const totalsOf = ({ files: [{ rows, kept, tokens, trained }] }) => ({ rows, kept, tokens, trained });

describe('a fault in the second of three rows', () => {
  const pair = (chosen, rejected) => ({ prompt: 'Hi', chosen, rejected });
  const call = { ...turn('assistant', 'Wait.'), tool_calls: [{ function: { name: 'ring', arguments: {} } }] };
  const withoutZ = withTokenizer(
    ({ model: { vocab } }) => delete Object.assign(vocab, { zz: vocab.z }).z,
    markedFolder(),
  );
  const stringCall = { ...call, tool_calls: [{ function: { name: 'ring', arguments: '{"bell": 1}' } }] };
  const printing = (said) => ({
    ...chatFolder(),
    [JINJA]: CHATML.replace("' + message.content + '", `' }}${said}{{ '`),
  });
  const withCalls = printing(
    '{{ message.content }}{% for call in message.tool_calls or [] %}{{ call.function | tojson }}{% endfor %}',
  );
  const withParts = printing(
    '{% if message.content is string %}{{ message.content }}{% else %}{% for part in message.content %}{{ part.text }}{% endfor %}{% endif %}',
  );
  const FAULTS = [
    ['error unreadable-row', '{"messages": [{'],
    ['error unreadable-row', { text: 'Hi' }],
    ['error unreadable-row', chat('Hi', '\ud83d')],
    ['error row-raises', chat('Hi', null)],
    ['error unknown-role', { messages: [turn('human', 'Hi'), turn('gpt', 'Hello')] }],
    ['error nothing-trained', { messages: [turn('user', 'Hi')] }],
    ['warning nothing-trained', chat('x'.repeat(70), 'Hello')],
    ['warning reply-cut', chat('Hi', 'x'.repeat(70))],
    ['warning empty-reply', chat('Hi', '\n')],
    ['warning marker-in-text', chat('Hi<|im_end|>', 'Hello')],
    ['warning row-text-lost', { messages: [turn('user', 'Hi'), call] }],
    ['warning prompt-boundary', { prompt: 'Hi ', completion: 'the' }, { prompt: 'Hi', completion: ' the' }],
    ['warning same-pair', pair(' a', ' a'), pair(' a', ' b')],
    ['warning format-mismatch', { text: '### Instruction:\nHi\n### Response:\nHello' }, { text: 'Hello' }],
    ['warning row-text-garbled', { messages: [turn('user', 'Hi'), stringCall] }, chat('Hi', 'Ho'), withCalls],
    ['warning row-text-lost', chat('Hi', [{ type: 'text', value: 'Hello' }]), chat('Hi', 'Ho'), withParts],
    [
      'warning row-text-lost',
      { instruction: 'Hi', output: 'Ho', history: [['Hey', 'Yes']] },
      { instruction: 'Hi', output: 'Ho' },
    ],
    ['warning row-text-lost', { ...SOUND, system: 'Be brief.' }],
    ['warning row-text-lost', { messages: [turn('user', 'Hi'), { ...turn('assistant', 'Ho'), weight: 0 }] }],
    ['warning unknown-text', chat('Hi', 'zoo'), SOUND, withoutZ],
  ];

  test.each(FAULTS)('%s: %j', (wanted, row, sound = SOUND, files = undefined) => {
    const flags = sound === SOUND ? LIMITED : [];
    expect(placed(checked([sound, row, sound], flags, files ? writeFolder(files) : model))).toEqual([`${wanted} 2`]);
  });

  test('every rule on rows has a case, here or in token-rows.test.mjs', () => {
    const ofTokens = ['foreign-ids', 'labels-shifted', 'mask-misplaced', 'padding-trained', 'stop-not-trained'];
    expect(new Set([...FAULTS.map(([wanted]) => wanted.split(' ')[1]), ...ofTokens])).toEqual(
      new Set(RECORD_ONLY_RULES.map(({ name }) => name)),
    );
  });
});

test('a row that uses an untrained token is reported', async () => {
  const [id] = (await cliJson(['encode', model, '<|reserved_1|>'])).ids;
  const folder = writeFolder(withWeights(embedding(280, { [id]: DECAYED }), markedFolder()));
  expect(placed(checked([SOUND, chat('Hi', '<|reserved_1|>')], LIMITED, folder))).toEqual([
    'warning untrained-token 2',
  ]);
});

describe('the same rows, however they are saved', () => {
  const rows = [chat('Hi', 'Hello 你好'), chat('x'.repeat(70), 'Hello'), chat('a "b" ]', '{c},')];
  const parquet = (codec) =>
    Buffer.from(
      parquetWriteBuffer({
        columnData: [{ name: 'messages', type: 'JSON', data: rows.map(({ messages }) => messages) }],
        rowGroupSize: 2,
        codec,
      }),
    );
  const wanted = totalsOf(checked(rows));

  test('the totals leave out the row that is dropped', () => expect(wanted).toMatchObject({ rows: 3, kept: 2 }));

  test.each(
    Object.entries({
      'a list': JSON.stringify(rows),
      'an indented list': JSON.stringify(rows, null, 2),
      'indented objects': rows.map((row) => JSON.stringify(row, null, 2)).join('\n'),
      'from Windows': `\uFEFF${jsonl(rows).replaceAll('\n', '\r\n\r\n')}`,
      'without the last line break': jsonl(rows).trimEnd(),
      gzip: gzipSync(jsonl(rows)),
      'a gzipped list': gzipSync(`\uFEFF${JSON.stringify(rows)}`),
      Parquet: parquet('SNAPPY'),
    }),
  )('%s', (_, content) => expect(totalsOf(checked(content))).toEqual(wanted));

  test('from a pipe', async () => {
    expect(totalsOf(await cliJson(['check-data', model, '-', ...LIMITED], { input: jsonl(rows) }))).toEqual(wanted);
  });

  test.each([
    ['has no rows', '\n'],
    ['UTF-16', Buffer.from(`\uFEFF${jsonl(rows)}`, 'utf16le')],
    ['Git LFS', 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n'],
    ['cut off or damaged', gzipSync(jsonl(rows)).subarray(0, 40)],
    ['Parquet data cannot be read', parquet().subarray(0, 100)],
    ['not JSONL', Buffer.from('PK\x03\x04\0\0')],
  ])('is refused: %s', async (reason, content) => {
    expect(await cli(['check-data', model, writeData(content)])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(reason),
    });
  });
});

test('a byte that is no UTF-8, or a lost quote in a list, costs only its row', () => {
  const latin = Buffer.from(jsonl([SOUND, chat('Hi', 'café'), SOUND]), 'latin1');
  const list = JSON.stringify([SOUND, chat('Hi', 'Oops'), SOUND], null, 2).replace('Oops"', 'Oops');
  for (const result of [checked(latin), checked(list)]) {
    expect(result.findings.map(({ rule }) => rule)).toEqual(['unreadable-row']);
    expect(totalsOf(result)).toMatchObject({ rows: 3, kept: 2 });
  }
});

test('a cause is told once, and the summary marks the cut', async () => {
  const { stdout, status } = await cli([
    'check-data',
    model,
    writeData([SOUND, ...Array(300).fill(chat('Hi', 'x'.repeat(70)))]),
    ...LIMITED,
  ]);
  expect(status).toBe(1);
  expect(stdout.match(/\[reply-cut\].*300 of 301 rows, and the first is row 2/g)).toHaveLength(1);
  expect(stdout).toContain('cut at 64: 300 rows longer');
  expect(stdout.split('\n').length).toBeLessThan(25);
});

test('rows of no known shape get one message, which names their keys', () => {
  const { findings } = checked(Array(5).fill({ question: 'a', answer: 'b' }));
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('"question" and "answer"')]);
});

test("without a length it says what TRL's default would do", async () => {
  const file = writeData([SOUND, chat('x'.repeat(1100), 'Hello'), chat('Hi', 'x'.repeat(1100))]);
  expect(await cli(['check-data', model, file, '--assistant-only'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('would cut 2 rows, and drop 1'),
  });
});

test('an unmarked template is marked in memory, and gives what mark-replies would', async () => {
  const folder = writeFolder(chatFolder());
  const before = checked([SOUND], LIMITED, folder);
  expect(before.files[0].notes.join()).toContain('mark-replies');
  await cli(['mark-replies', folder]);
  expect(totalsOf(checked([SOUND], LIMITED, folder))).toEqual(totalsOf(before));
});

test('--row shows what is trained and what is cut, in readable text', async () => {
  const args = [
    'check-data',
    model,
    writeData([SOUND, chat('Как', 'дела 🙂 ok')]),
    '--max-length',
    '31',
    '--assistant-only',
    '--row',
  ];
  const { stdout } = await cli([...args, '2']);
  expect(stdout).toMatch(/ │ Как<\|im_end\|>↵\n.*\ntrained │ дела \n {4}cut │ 🙂 ok/);
  expect(await cliJson([...args, '2'])).toMatchObject({
    kept: true,
    mask: [...Array(22).fill(0), ...Array(9).fill(1)],
  });
  expect(await cli([...args, '3'])).toMatchObject({ status: 2, stderr: expect.stringContaining('has 2 rows') });
});

test('the configuration gives levels, hides findings and keeps settings', async () => {
  const file = writeData([chat('Hi', ''), chat('Hi', 'x'.repeat(70)), chat('<|im_end|>', 'a')]);
  const configuration = {
    rules: { 'empty-reply': 'info' },
    ignore: [{ rule: 'marker-in-text', file: 'train.jsonl' }],
    datasets: [{ files: '*.jsonl', model, maxLength: 64 }],
  };
  writeFolder({ '.tokenizer-lens.json': configuration }, path.dirname(file));
  expect(placed(await cliJson(['check-data', model, file]))).toEqual(['info empty-reply 1', 'warning reply-cut 2']);
  expect((await cli(['check-data', model, file, '--max-length', '500'])).status).toBe(0);
});

test('annotations and SARIF name the row', async () => {
  const args = ['check-data', model, writeData([SOUND, chat('Hi', '')]), '--format'];
  expect((await cli([...args, 'github'])).stdout).toMatch(
    /^::warning file=.*train\.jsonl,line=2,.*title=empty-reply::/,
  );
  expect(JSON.parse((await cli([...args, 'sarif'])).stdout).runs[0].results).toMatchObject([{ ruleId: 'empty-reply' }]);
});

test('a child that keeps dying is a failure, and no clean result', () => {
  const result = run(['check-data', model, writeData([SOUND])], { nodeFlags: killingChildren('judgeRecords', 'true') });
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('SIGKILL') });
});

test('check points to check-data', async () => {
  for (const file of [writeData([SOUND]), writeData(JSON.stringify([SOUND]), 'train.json')])
    expect(await cli(['check', file])).toMatchObject({ status: 2, stderr: expect.stringContaining('check-data') });
});

test('encode --jsonl answers as encode does, and sums up', async () => {
  const file = writeData([SOUND, '{', { text: 'the 🙂' }]);
  const lines = (await cli(['encode', model, '--jsonl', file, '--format', 'json'])).stdout
    .trim()
    .split('\n')
    .map(JSON.parse);
  const alone = await cliJson(['encode', model, '--messages', writeData([SOUND])]);
  expect(lines).toEqual([alone, { error: expect.any(String) }, await cliJson(['encode', model, 'the 🙂'])]);
  expect((await cli(['encode', model, '--jsonl', file])).stdout).toMatch(
    /3 lines with \d+ tokens, and 1 could not be encoded/,
  );
});

test.skipIf(process.platform !== 'linux')('an interrupt leaves no process behind', async () => {
  const command = spawn(process.execPath, [CLI, 'encode', model, '--jsonl', '-', '--format', 'json']);
  command.stdin.on('error', () => undefined).write(jsonl(Array(5000).fill(SOUND)));
  await once(command.stdout, 'data');
  const child = fs.readFileSync(`/proc/${command.pid}/task/${command.pid}/children`, 'utf8').trim();
  const isRunning = () => fs.existsSync(`/proc/${child}/cwd`);
  expect(isRunning()).toBe(true);
  command.kill('SIGINT');
  await expect.poll(isRunning, { timeout: 30_000 }).toBe(false);
});

test('the example has the faults that its README says', async () => {
  const found = await cliJson(['check-data', 'sound', 'faulty-rows/train.jsonl'], { cwd: 'examples' });
  expect(placed(found)).toEqual([
    'warning row-raises 1',
    'warning empty-reply 2',
    'error unknown-role 3',
    'warning marker-in-text 4',
    'warning reply-cut 5',
  ]);
});

describe('a spreadsheet', () => {
  const COLUMNS = ['--column', 'prompt=Frage', '--column', 'completion=Antwort'];
  const wanted = [{ prompt: 'Hi, "du"\nda', completion: ' für' }];
  test.each([
    ['rows.csv', 'Frage,Antwort\n"Hi, ""du""\nda", für\n'],
    ['rows.csv', '\ufeffFrage;Antwort\r\n"Hi, ""du""\nda"; für\r\n\r\n'],
    ['rows.tsv', 'id\tFrage\tAntwort\n1\t"Hi, ""du""\nda"\t für'],
    ['rows.csv', Buffer.from('\ufeffFrage\tAntwort\r\n"Hi, ""du""\nda"\t für\r\n', 'utf16le')],
  ])('%s: %j', (name, content) => {
    expect(totalsOf(runJson(['check-data', model, writeData(content, name), ...COLUMNS]))).toEqual(
      totalsOf(checked(wanted, [])),
    );
  });

  test('may hold JSON in a cell, blank lines, and both kinds of line break', () => {
    const file = writeData('prompt,completion\r\n"Parse:\n{""a"": 1}", one\n \nHi, ho\n', 'rows.csv');
    expect(runJson(['check-data', model, file])).toMatchObject({ findings: [], files: [{ rows: 2, kept: 2 }] });
  });

  test('may hold U+FFFD, as scraped texts do', () => {
    const file = writeData('prompt,completion\nHi, ho\nHi, caf\uFFFD', 'rows.csv');
    expect(runJson(['check-data', model, file])).toMatchObject({ findings: [], files: [{ rows: 2 }] });
  });

  test.each(['Hi, café\nHi, ho\n', `${'Hi, ho\n'.repeat(99)}Hi, café`])(
    'in Latin-1 is refused, case %#',
    async (rows) => {
      const file = writeData(Buffer.from(`prompt,completion\n${rows}`, 'latin1'), 'rows.csv');
      expect(await cli(['check-data', model, file])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('it is not UTF-8'),
      });
    },
  );

  test('keeps the names of its columns in the configuration, and a finding stands on its line', () => {
    const file = writeData('q,a\n"Hi\nyou", ho\nHi,\n', 'rows.csv');
    const datasets = [{ files: '*.csv', model, columns: { prompt: 'q', completion: 'a' } }];
    writeFolder({ '.tokenizer-lens.json': { datasets } }, path.dirname(file));
    expect(runJson(['check-data', model, file]).findings).toMatchObject([
      { line: 4, message: expect.stringContaining('"a" is empty') },
    ]);
  });
});

test('a file of no format of ours gets one message', async () => {
  expect(await cli(['check-data', model, writeData('Once upon\na time\n', 'book.txt')])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('it is not JSONL'),
  });
});

test('a run that checks no row exits with 1, and with --strict one that misses any', () => {
  const endless =
    "{% if messages[0].content == 'Go' %}{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}{% endif %}";
  const folder = writeFolder({ ...chatFolder(), [JINJA]: endless + CHATML });
  const statusOf = (rows, ...flags) => run(['check-data', folder, writeData(rows), ...flags]).status;
  const stuck = chat('Go', 'No');
  expect([statusOf([stuck]), statusOf([SOUND, stuck]), statusOf([SOUND, stuck], '--strict')]).toEqual([1, 0, 1]);
});
