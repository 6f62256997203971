import { readJsonValue } from '../analysis/chat/conversation';
import type { TargetName } from '../folder/configuration';
import { Str } from '../syntax/jinja/runtime/str';
import { Dict } from '../syntax/jinja/runtime/values';
import type { PlaygroundInput, PlaygroundResult } from './playground';

// What `encode` reads and prints as JSON.

export interface LineOptions {
  specialTokens: boolean;
  target?: TargetName;
  generationPrompt?: boolean;
}

/** A template writes its own special tokens, and apply_chat_template adds none. */
export const chatInput = (conversation: string, { generationPrompt, target }: LineOptions): PlaygroundInput => ({
  conversation,
  generationPrompt,
  target,
  addSpecialTokens: false,
});

export const textInput = (text: string, { specialTokens, target }: LineOptions): PlaygroundInput => ({
  text,
  target,
  addSpecialTokens: specialTokens,
});

export function lineInput(line: string, options: LineOptions): PlaygroundInput {
  const read = readJsonValue(line);
  const fields = 'value' in read && read.value instanceof Dict ? read.value : undefined;
  const text = fields?.field('messages') === undefined ? fields?.field('text') : undefined;
  return text instanceof Str ? textInput(text.text, options) : chatInput(line, options);
}

export function encodingAsJson({ text = '', chat, encoding, mask, notes, error }: PlaygroundResult): object {
  return {
    text,
    ids: encoding?.ids ?? null,
    tokens: encoding?.tokens ?? null,
    offsets: encoding?.offsets ?? null,
    trained: chat?.trained ?? null,
    mask: mask?.map(Number) ?? null,
    notes: error ? [...notes, { level: 'info', message: error }] : notes,
  };
}
