import { readJsonValue } from '../analysis/chat/conversation';
import { Refusal } from '../edits/plan';
import { withAnswers } from '../engine/answers';
import type { TargetName } from '../folder/configuration';
import type { ChatPart } from '../inspect/chat-preview';
import { play, type PlaygroundInput, type PlaygroundResult } from '../inspect/playground';
import { Str } from '../syntax/jinja/runtime/str';
import { Dict } from '../syntax/jinja/runtime/values';
import { isDefined, present } from '../text/collections';
import { count, grouped, quote, visible } from '../text/wording';
import { readFolderNow } from '../workspace/model-folder';
import { siteOf } from '../workspace/sites';
import { Workspace } from '../workspace/workspace';
import { readInput } from './input';
import { paint, print, printJson, table, warn } from './terminal';

export interface EncodeOptions {
  format: 'text' | 'json';
  messages?: string;
  jsonl?: string;
  specialTokens: boolean;
  target?: TargetName;
  generationPrompt?: boolean;
}

/** A template writes its own special tokens, and apply_chat_template adds none. */
const chatInput = (conversation: string, { generationPrompt }: EncodeOptions): PlaygroundInput => ({
  conversation,
  generationPrompt,
  addSpecialTokens: false,
});

function lineInput(line: string, options: EncodeOptions): PlaygroundInput {
  const read = readJsonValue(line);
  const fields =
    'value' in read && read.value instanceof Dict && read.value.field('messages') === undefined
      ? read.value
      : undefined;
  const text = fields?.field('text');
  return text instanceof Str ? { text: text.text, addSpecialTokens: options.specialTokens } : chatInput(line, options);
}

async function singleInput(text: string | undefined, options: EncodeOptions): Promise<PlaygroundInput> {
  if (options.messages !== undefined) return chatInput(await readInput(options.messages), options);
  if (options.generationPrompt) throw new Refusal('--generation-prompt needs --messages.');
  if (text === undefined && process.stdin.isTTY) throw new Refusal('Give a text, pipe one in, or use --messages.');
  return { text: text ?? (await readInput('-')), addSpecialTokens: options.specialTokens };
}

function forJsonOutput({ text = '', chat, encoding, pieces, notes, error }: PlaygroundResult): object {
  return {
    text,
    ids: encoding?.ids ?? null,
    tokens: encoding?.tokens ?? null,
    offsets: encoding?.offsets ?? null,
    trained: chat?.trained ?? null,
    mask: chat?.trained && encoding ? pieces.map(({ isTrained }) => Number(isTrained === true)) : null,
    notes: error ? [...notes, { level: 'info', message: error }] : notes,
  };
}

function printResult({ text, chat, encoding, pieces, notes }: PlaygroundResult): void {
  const shown = ({ start, end, isTrained }: ChatPart) => {
    const part = present(text).slice(start, end).split('\n').map(visible).join('\n');
    return isTrained ? paint('green', part) : part;
  };
  if (chat) print(`${chat.parts.map(shown).join('')}\n`);
  const rows = pieces.map(({ id, token, kind, isTrained }) => [
    String(id),
    quote(token),
    [kind !== 'plain' && kind, isTrained && 'trained'].filter(Boolean).join(', '),
  ]);
  const trained = chat?.trained ? `, ${grouped(pieces.filter(({ isTrained }) => isTrained).length)} trained` : '';
  const lines = [
    ...(encoding ? [...table(rows), count(pieces.length, 'token') + trained] : []),
    ...notes.map(({ level, message }) => `${paint(level === 'warning' ? 'yellow' : 'blue', level)}: ${message}`),
  ];
  if (lines.length) print(lines.join('\n'));
}

export async function runEncode(given: string, text: string | undefined, options: EncodeOptions): Promise<number> {
  if ([text, options.messages, options.jsonl].filter(isDefined).length > 1)
    throw new Refusal('Give a text, --messages or --jsonl, not several.');
  const workspace = new Workspace();
  const folder = readFolderNow(workspace, siteOf(given));
  /** That the IDs are unknown is an answer, unless there is nothing else to say. */
  const failureOf = ({ chat, error, isUnknown }: PlaygroundResult) =>
    isUnknown && (chat || options.target !== undefined || options.jsonl !== undefined) ? undefined : error;
  const answer = (input: PlaygroundInput) =>
    withAnswers(
      () => folder,
      () => play(folder, { ...input, target: options.target }),
    );

  async function encodeLines(file: string): Promise<number> {
    let status = 0;
    for (const [index, line] of (await readInput(file)).split(/\r?\n/).entries()) {
      if (line.trim() === '') continue;
      const result = await answer(lineInput(line, options));
      const error = failureOf(result);
      if (error) status = 1;
      if (options.format === 'json') printJson(error ? { error } : forJsonOutput(result), 0);
      else {
        print(paint('bold', `Line ${index + 1}${error ? `: ${error}` : ''}`));
        if (!error && result.error) print(result.error);
        if (!error) printResult(result);
      }
    }
    return status;
  }

  try {
    if (options.jsonl !== undefined) return await encodeLines(options.jsonl);
    const result = await answer(await singleInput(text, options));
    const { error, errorAt } = result;
    const where = errorAt ? `${errorAt.file}:${folder.textOf(errorAt.file).positionAt(errorAt.start).line + 1}: ` : '';
    if (failureOf(result)) throw new Refusal(where + error);
    if (error) warn(error);
    if (options.format === 'json') printJson(forJsonOutput(result));
    else printResult(result);
    return 0;
  } finally {
    workspace.release();
  }
}
