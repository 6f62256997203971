import { Refusal } from '../edits/plan';
import { withAnswers } from '../engine/answers';
import { Child } from '../host/child';
import { lineSource } from '../host/sources/json';
import { readRecords } from '../host/sources/read-records';

import type { ChatPart } from '../inspect/chat-preview';
import { type PreviewedChat } from '../inspect/chat-preview';
import { chatInput, encodingAsJson, type LineOptions, textInput } from '../inspect/encode-lines';
import { play, type PlaygroundInput, type PlaygroundResult } from '../inspect/playground';
import { describeLibraryFailure } from '../phrases/results';
import { flawInFile } from '../rules/records/unreadable-row';
import { isDefined, zip } from '../text/collections';
import { count, grouped, quote, visible } from '../text/wording';
import { JOBS } from '../workspace/jobs';
import { readFolderNow } from '../workspace/model-folder';
import type { EncodedLine } from '../workspace/record-jobs';
import { answered, survivingDeaths } from '../workspace/record-stream';
import { type FolderSite, siteOf } from '../workspace/sites';
import { Workspace } from '../workspace/workspace';
import { readInput } from './input';
import { paint, print, printJson, printJsonText, table, warn } from './terminal';

export interface EncodeOptions extends LineOptions {
  format: 'text' | 'json';
  messages?: string;
  jsonl?: string;
}

async function singleInput(text: string | undefined, options: EncodeOptions): Promise<PlaygroundInput> {
  if (options.messages !== undefined) return chatInput(await readInput(options.messages), options);
  if (options.generationPrompt) throw new Refusal('--generation-prompt needs --messages.');
  if (text === undefined && process.stdin.isTTY) throw new Refusal('Give a text, pipe one in, or use --messages.');
  return textInput(text ?? (await readInput('-')), options);
}

function printChat({ text, parts }: PreviewedChat): void {
  const shown = ({ start, end, isTrained }: ChatPart) => {
    const part = text.slice(start, end).split('\n').map(visible).join('\n');
    return isTrained ? paint('green', part) : part;
  };
  print(`${parts.map(shown).join('')}\n`);
}

function printResult({ chat, encoding, pieces, notes }: PlaygroundResult): void {
  if (chat) printChat(chat);
  const rows = pieces.map(({ id, token, text: stands, partOf, kind, isTrained }) => [
    String(id),
    partOf ? `part of ${quote(partOf)}` : quote(stands),
    stands === token ? '' : `spelt ${quote(token)}`,
    [kind !== 'plain' && kind, isTrained && 'trained'].filter(Boolean).join(', '),
  ]);
  const trained = chat?.trained ? `, ${grouped(pieces.filter(({ isTrained }) => isTrained).length)} trained` : '';
  const lines = [
    ...(encoding ? [...table(rows), count(pieces.length, 'token') + trained] : []),
    ...notes.map(({ level, message }) => `${paint(level === 'warning' ? 'yellow' : 'blue', level)}: ${message}`),
  ];
  if (lines.length) print(lines.join('\n'));
}

function printLine(number: number, { error, result }: EncodedLine, asJson: boolean): void {
  if (asJson) return printJsonText(typeof result === 'string' ? result : JSON.stringify({ error }));
  print(paint('bold', `Line ${number}${error ? `: ${error}` : ''}`));
  if (typeof result !== 'object') return;
  if (result.error) print(result.error);
  printResult(result);
}

async function encodeFile(site: FolderSite, file: string, options: EncodeOptions): Promise<number> {
  const asJson = options.format === 'json';
  const child = new Child<typeof JOBS>();
  const encode = survivingDeaths<EncodedLine>(
    (jsons) => child.run('encodeLines', { ...options, model: { site }, asJson, jsons }),
    (error) => ({ error: describeLibraryFailure({ when: 'encoding', error }), tokens: 0 }),
  );
  const sums = { lines: 0, tokens: 0, failed: 0 };
  try {
    const batches = answered(readRecords({ file, sources: [lineSource] }), (records) =>
      encode(records.map(({ json }) => json)),
    );
    for await (const { records, answers } of batches) {
      for (const [{ line, problem }, encoded] of zip(records, answers)) {
        const answer = problem ? { error: flawInFile(problem).fact, tokens: 0 } : encoded;
        printLine(line + 1, answer, asJson);
        sums.lines++;
        sums.tokens += answer.tokens;
        sums.failed += Number(answer.error !== undefined);
      }
      // A slow reader must not make the output pile up in memory, and one that has gone needs no more.
      if (await new Promise((written) => process.stdout.write('', written))) break;
    }
  } finally {
    child.release();
  }
  const failures = sums.failed ? `, and ${grouped(sums.failed)} could not be encoded` : '';
  if (!asJson)
    print(
      `\n${count(sums.lines, 'line')} with ${count(sums.tokens, 'token')}${failures}. For training rows, "check-data" sums up what is trained.`,
    );
  return sums.failed ? 1 : 0;
}

export async function runEncode(given: string, text: string | undefined, options: EncodeOptions): Promise<number> {
  if ([text, options.messages, options.jsonl].filter(isDefined).length > 1)
    throw new Refusal('Give a text, --messages or --jsonl, not several.');
  if (options.jsonl !== undefined) return encodeFile(siteOf(given), options.jsonl, options);
  const workspace = new Workspace();
  const folder = readFolderNow(workspace, siteOf(given));
  const input = await singleInput(text, options);
  const result = await withAnswers(
    () => folder,
    () => play(folder, input),
  ).finally(() => workspace.release());
  const { chat, error, errorAt, isUnknown } = result;
  const where = errorAt ? `${errorAt.file}:${folder.textOf(errorAt.file).positionAt(errorAt.start).line + 1}: ` : '';
  // That the IDs are unknown is an answer, unless there is nothing else to say.
  if (error && !(isUnknown && (chat || options.target !== undefined))) throw new Refusal(where + error);
  if (error) warn(error);
  if (options.format === 'json') printJson(encodingAsJson(result));
  else printResult(result);
  return 0;
}
