import type { Folder } from '../folder/folder';
import type { Encoding } from '../folder/probes';
import { count } from '../text/wording';
import { maskOf, partAtOffset, previewChat, type Preview } from './chat-preview';
import { notesOn } from './encoding-notes';
import { piecesOf, spansOf, type Piece } from './pieces';

/** A conversation comes as JSON, so that its numbers keep their spelling and its keys their order. */
export type PlaygroundInput = ({ text: string } | { conversation: string; generationPrompt?: boolean }) & {
  addSpecialTokens: boolean;
};

export interface PlaygroundResult extends Preview {
  encoding?: Encoding;
  pieces: Piece[];
}

const LONGEST_INPUT = 200_000;

/** It probes, so run it through `withAnswers`. */
export function play(folder: Folder, input: PlaygroundInput): PlaygroundResult {
  const given: Preview =
    'text' in input ? { text: input.text, notes: [] } : previewChat(folder, input.conversation, input.generationPrompt);
  const { text, chat } = given;
  const soFar = { ...given, pieces: [] };
  if (text === undefined) return soFar;
  if (text.length > LONGEST_INPUT)
    return {
      pieces: [],
      notes: [],
      error: `The text has ${count(text.length, 'character')}, and the limit is ${count(LONGEST_INPUT, 'character')}.`,
    };

  const tokenizer = folder.ofKind('tokenizer');
  if (!tokenizer) return { ...soFar, error: 'This folder has no tokenizer.json, which encoding needs.' };
  if (tokenizer.facts.fileProblem || tokenizer.disk.hiddenBom)
    return { ...soFar, error: `${tokenizer.name} does not load: see its findings.` };
  const answer = folder.probe('encode', {
    tokenizer,
    text: text.toWellFormed(),
    addSpecialTokens: input.addSpecialTokens,
  });
  if (!answer || 'error' in answer) return { ...soFar, ...answer };

  const { encoding } = answer;
  const spans = spansOf(text, encoding);
  const mask = chat?.trained && maskOf(chat.trained, encoding.offsets);
  const pieces = piecesOf(folder, encoding).map((piece, index): Piece => {
    const { start, end } = spans[index]!;
    return { ...piece, isTrained: mask?.[index], at: chat && end > 0 ? partAtOffset(chat, start)?.at : undefined };
  });
  const notes = notesOn(folder, { text, encoding, pieces, spans, wrapped: input.addSpecialTokens });
  return { ...soFar, encoding, pieces, notes: [...given.notes, ...notes] };
}
