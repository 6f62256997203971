import { sameFlags } from '../model/added-vocabulary';
import { renderChat, type Conversation } from '../model/chat';
import type { Folder } from '../model/folder';
import { loadOf, mainLoad } from '../model/load';
import { isDelimited } from '../model/placeholder-names';
import { rebuildOf } from '../model/rebuild';
import { TARGET_NAMES } from '../model/targets';
import { tokenFinder } from '../model/template-mentions';
import { wrappingOf } from '../model/wrapping';
import { uniqueBy } from '../text/collections';
import type { TextBuffer } from '../text/text-buffer';
import { count, list, quote } from '../text/wording';
import { decodedText } from './decoded-text';

/** What the Rust library gives. Offsets count code points. */
export interface Encoding {
  ids: number[];
  tokens: string[];
  offsets: [number, number][];
  decoded: string;
}

export type Encoder = (
  tokenizer: TextBuffer,
  version: object,
  text: string,
  addSpecialTokens: boolean,
) => Promise<Encoding>;

export type PlaygroundInput = ({ text: string } | { conversation: Conversation }) & { addSpecialTokens: boolean };

export interface Piece {
  id: number;
  token: string;
  /** The text that it stands for, where the vocabulary spells it otherwise. */
  text: string;
  kind: 'special' | 'added' | 'plain' | 'broken';
}

export interface Note {
  level: 'warning' | 'info';
  message: string;
}

export interface PlaygroundResult {
  /** What is encoded: the text, or the rendered conversation. */
  text?: string;
  encoding?: Encoding;
  pieces: Piece[];
  notes: Note[];
  /** Why there is no text, or no encoding. */
  error?: string;
}

const LONGEST_INPUT = 200_000;
const BARRED_MARKER = /<[|｜][^\s<>]{1,60}[|｜]>/g;

export async function play(folder: Folder, input: PlaygroundInput, encoder: Encoder): Promise<PlaygroundResult> {
  const nothing = { pieces: [], notes: [] };
  const { text, error } =
    'text' in input ? { text: input.text, error: undefined } : renderChat(folder, input.conversation);
  if (text === undefined) return { ...nothing, error };
  if (text.length > LONGEST_INPUT)
    return {
      ...nothing,
      error: `The text has ${count(text.length, 'character')}, and the limit is ${count(LONGEST_INPUT, 'character')}.`,
    };
  const tokenizer = folder.ofKind('tokenizer');
  if (!tokenizer) return { ...nothing, text, error: 'This folder has no tokenizer.json, which encoding needs.' };
  if (tokenizer.facts.obstacle || tokenizer.disk.hiddenMark)
    return { ...nothing, text, error: `${tokenizer.name} does not load: see its findings.` };

  let encoding: Encoding;
  try {
    encoding = await encoder(tokenizer.text, tokenizer, text.toWellFormed(), input.addSpecialTokens);
  } catch (failure) {
    return { ...nothing, text, error: (failure as Error).message };
  }
  return { text, encoding, ...explain(folder, text, encoding, input.addSpecialTokens) };
}

function explain(
  folder: Folder,
  text: string,
  { ids, tokens, offsets, decoded }: Encoding,
  wrapped: boolean,
): Pick<PlaygroundResult, 'pieces' | 'notes'> {
  const { added } = loadOf(folder, 'tokenizers')!;
  const starts = [0];
  for (const character of text) starts.push(starts.at(-1)! + character.length);
  const spans = offsets.map(([start, end]) => ({
    start: starts[start] ?? text.length,
    end: starts[end] ?? text.length,
  }));
  const pieces = ids.map((id, index): Piece => {
    const flags = added.tokens.get(added.contentOf(id) ?? '')?.flags;
    return {
      id,
      token: tokens[index]!,
      text: decodedText(folder, tokens[index]!) ?? tokens[index]!,
      kind: !flags ? 'plain' : flags.special ? 'special' : 'added',
    };
  });

  const notes: Note[] = [];
  const barred = [...text.matchAll(BARRED_MARKER)].map(({ 0: content, index: start }) => ({
    content,
    start,
    end: start + content.length,
  }));
  const markers = uniqueBy(
    [...tokenFinder(folder)(text).filter(({ content }) => isDelimited(content)), ...barred],
    ({ start }) => start,
  ).sort((a, b) => a.start - b.start);
  let index = 0;
  for (const { content, start, end } of markers) {
    while (index < spans.length && spans[index]!.end <= start) index++;
    let past = index;
    while (past < spans.length && spans[past]!.start < end && spans[past]!.end > 0) past++;
    if (past - index < 2) continue;
    for (const piece of pieces.slice(index, past)) piece.kind = 'broken';
    notes.push({
      level: 'warning',
      message: `${quote(content)} fell apart into pieces: ${whyBroken(folder, content)}.`,
    });
  }

  const bos =
    mainLoad(folder).specials.roles.get('bos')?.content ?? folder.facts('tokenizer')?.pipeline?.before[0]?.content;
  if (bos !== undefined && ids.length > 1 && ids[0] === ids[1] && ids[0] === added.idOf(bos)) {
    notes.push({
      level: 'warning',
      message: `The text starts with ${quote(bos)} twice${wrapped ? ': it holds one, and the post-processor adds another' : ''}.`,
    });
  }
  return {
    pieces,
    notes: [
      ...uniqueBy(notes, ({ message }) => message),
      ...roundTrip(text, decoded),
      ...differences(folder, text, wrapped),
    ],
  };
}

function whyBroken(folder: Folder, content: string): string {
  const flags = loadOf(folder, 'tokenizers')!.added.tokens.get(content)?.flags;
  if (!flags) return 'it is no added token in tokenizer.json';
  return flags.single_word
    ? 'it has single_word set, and a letter or digit touches it'
    : flags.normalized
      ? 'it has normalized set, and the normalizer changes it'
      : 'another token overlaps it';
}

function roundTrip(text: string, decoded: string): Note[] {
  if (decoded === text) return [];
  const [before, after] = [[...text], [...decoded]];
  let same = 0;
  while (before[same] === after[same]) same++;
  const excerpt = (characters: string[]) => quote(characters.slice(Math.max(0, same - 8), same + 16).join(''));
  const onlySpace = text.replace(/\s/g, '') === decoded.replace(/\s/g, '');
  const message = `${onlySpace ? 'White space' : 'The text'} does not survive encoding and decoding: ${excerpt(before)} comes back as ${excerpt(after)}.`;
  return [{ level: onlySpace ? 'info' : 'warning', message }];
}

/** Where transformers would not give what the Rust library gave. */
function differences(folder: Folder, text: string, wrapped: boolean): Note[] {
  const [rust, python] = [loadOf(folder, 'tokenizers')!, mainLoad(folder)];
  const name = TARGET_NAMES[python.target];
  if (python.choice.kind === 'unmodelled')
    return [
      { level: 'info', message: `${name} loads this folder with code that we do not model, and may give other IDs.` },
    ];
  const differs = (content: string) => {
    const [ours, theirs] = [rust.added.tokens.get(content), python.added.tokens.get(content)];
    return (
      ours?.id !== theirs?.id ||
      (ours && theirs && !sameFlags({ ...ours.flags, special: true }, { ...theirs.flags, special: true }))
    );
  };
  const tokens = python.known
    ? [...new Set(tokenFinder(folder)(text).map(({ content }) => content))].filter(differs)
    : [];
  const rebuild = python.target === 'v5' ? rebuildOf(folder) : undefined;
  const wrapping = wrapped ? wrappingOf(folder, python) : undefined;
  const messages = [
    rebuild && `${name} would differ: the pipeline of ${python.choice.name} ${rebuild.effect}.`,
    tokens.length > 0 && `${name} would differ: it has another ID or other flags for ${list(tokens.map(quote))}.`,
    wrapping &&
      JSON.stringify(wrapping) !== JSON.stringify(wrappingOf(folder, rust)) &&
      `${name} would differ: it puts other tokens around the text.`,
  ];
  return messages.flatMap((message) => (message ? [{ level: 'info' as const, message }] : []));
}
