import { maskOf } from '../analysis/chat/mask';
import { loneGguf } from '../analysis/exports/exports';
import { doubtfulIn, tokenizerFor } from '../analysis/pipeline/tokenizer-json';
import type { TargetName } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import type { Encoding, ProbeKinds } from '../folder/probes';
import type { LibraryLoad } from '../loaders/library-load';
import { llamaCpp } from '../loaders/llama-cpp/converter';
import { loadsOf } from '../loaders/loads';
import { titleOf } from '../loaders/targets';
import { describeDoubt, describeLibraryFailure } from '../phrases/results';
import { zip } from '../text/collections';
import { count } from '../text/wording';
import { type ChatInput, partAtOffset, type Preview, previewChat } from './chat-preview';
import { notesOn } from './encoding-notes';
import { type Piece, piecesOf, spansOf } from './pieces';
import { LONGEST_STAGED, type Stage, stagesOf } from './stages';

export type PlaygroundInput = ({ text: string } | ChatInput) & {
  addSpecialTokens: boolean;
  /** Without one: the tokenizers library if there is a tokenizer.json, and else transformers. */
  target?: TargetName;
  withStages?: boolean;
};

export interface PlaygroundResult extends Preview {
  /** The loader that was asked, as messages name it. */
  loader?: string;
  encoding?: Encoding;
  /** For each token, whether `{% generation %}` marks it. */
  mask?: boolean[];
  pieces: Piece[];
  stages?: Stage[];
  /** The error says why we cannot know the IDs; nothing has failed. */
  isUnknown?: boolean;
}

const LONGEST_INPUT = 200_000;

/** A text that is ready for the library. */
export interface Playable {
  soFar: PlaygroundResult & { text: string };
  load: LibraryLoad;
  question: ProbeKinds['encode']['question'];
}

/** All that comes before encoding; or the result, if there is nothing to encode. */
export function prepareToPlay(folder: Folder, input: PlaygroundInput): Playable | PlaygroundResult {
  const given: Preview = 'text' in input ? { text: input.text, notes: [] } : previewChat(folder, input);
  const { text } = given;
  const target = input.target ?? (loadsOf(folder).library ?? loadsOf(folder).main).target;
  const loader = titleOf(loneGguf(folder) ? llamaCpp.name : target);
  const soFar = { ...given, loader, pieces: [] };
  if (text === undefined) return soFar;
  if (text.length > LONGEST_INPUT)
    return {
      pieces: [],
      notes: [],
      error: `The text has ${count(text.length, 'character')}, and the limit is ${count(LONGEST_INPUT, 'character')}.`,
    };

  const load = loadsOf(folder).of(target);
  const file = folder.ofKind('tokenizer');
  if (!load?.python && (file?.facts.fileProblem || file?.disk.hiddenBom))
    return { ...soFar, error: `${file.name} does not load: see its findings.` };
  const unknownAs = (why: string) => ({
    ...soFar,
    isUnknown: true,
    error: `The IDs in ${loader} are unknown: ${why}.`,
  });
  if (!load) return unknownAs('the folder has no tokenizer.json');
  const doubtful = doubtfulIn(load, text);
  const tokenizer = doubtful === undefined ? tokenizerFor(folder, load) : { unknown: describeDoubt(doubtful) };
  if ('unknown' in tokenizer) return unknownAs(tokenizer.unknown);
  const question = { tokenizer, text: text.toWellFormed(), addSpecialTokens: input.addSpecialTokens };
  return { soFar: { ...soFar, text }, load, question };
}

/** It probes. Pieces cost more than all else, so a caller that shows none leaves them out. */
export function playedWith(
  folder: Folder,
  { soFar, load, question }: Playable,
  answer: ProbeKinds['encode']['answer'],
  { withPieces = true, withStages = false },
): PlaygroundResult {
  if ('error' in answer) return { ...soFar, error: describeLibraryFailure(answer) };
  const { encoding } = answer;
  const { text, chat } = soFar;
  const wrapped = question.addSpecialTokens;
  const spans = spansOf(text, encoding);
  const tokenAt = (offset: number) => {
    const index = encoding.offsets.findIndex(([start, end]) => start <= offset && offset < end);
    return index < 0 ? undefined : index;
  };
  const mask = chat?.trained ? maskOf(chat.trained, spans.length, tokenAt) : undefined;
  const pieces = zip(withPieces ? piecesOf(folder, load, text, encoding, spans) : [], spans).map(
    ([piece, { start, end }], index): Piece => {
      return { ...piece, isTrained: mask?.[index], at: chat && end > 0 ? partAtOffset(chat, start)?.at : undefined };
    },
  );
  const notes = notesOn(folder, load, { text, encoding, pieces, spans, wrapped });
  const recipe = load.recipe();
  const hasStages = withStages && text.length <= LONGEST_STAGED && !('unknown' in recipe);
  const stages = hasStages ? stagesOf(folder, recipe, question.text, encoding, wrapped) : undefined;
  return { ...soFar, encoding, mask, pieces, stages, notes: [...soFar.notes, ...notes] };
}

/** It probes, so run it through `withAnswers`. */
export function play(folder: Folder, input: PlaygroundInput): PlaygroundResult {
  const playable = prepareToPlay(folder, input);
  if (!('question' in playable)) return playable;
  const answer = folder.probe('encode', playable.question);
  return answer ? playedWith(folder, playable, answer, input) : playable.soFar;
}
