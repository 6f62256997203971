// How a template opens and closes a reply.
import { matchLength } from '../../text/collections';
import { memoize } from '../../text/keeping';
import type { Sampler } from './sampler';
import { ONE_TURN, QUESTION, SAID, TWO_TURNS } from './samples';

const BRACKETED = /<[^\s<>]+>|\[[^\s[\]"]+\]/g;
const MARKER_OR_WORD = /<[^\s<>]+>|\[[^\s[\]"]+\]|\p{L}+/gu;
const REASONING_TAG = /<[^\s<>]*(think|thought|reason|channel)[^\s<>]*>|\[\/?THINK\]|◁\/?think▷/gi;

/** The length of what two texts start with alike, but never a part of a marker. */
export function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  const cut = [a, b].flatMap((text) => [...text.slice(0, length + 80).matchAll(BRACKETED)]);
  return cut.find(({ 0: marker, index }) => index < length && length < index + marker.length)?.index ?? length;
}

export const reasoningTagsIn = (text: string): RegExpExecArray[] => [...text.matchAll(REASONING_TAG)];

export const beforeReasoning = (text: string): string => text.slice(0, reasoningTagsIn(text)[0]?.index);

/** The marker that a text starts with, past white space. */
export function leadingMarker(text: string): { content: string; start: number } | undefined {
  const [first] = text.slice(0, 200).matchAll(BRACKETED);
  return first && text.slice(0, first.index).trim() === '' ? { content: first[0], start: first.index } : undefined;
}

/** The text between two things that were said. */
export function between(text: string | undefined, earlier: string, later: string): string | undefined {
  if (!text?.includes(earlier)) return undefined;
  const start = text.indexOf(earlier);
  const end = text.indexOf(later, start);
  return end < 0 ? undefined : text.slice(start + earlier.length, end);
}

export interface Turns {
  /** Between a question and its reply. */
  beforeReply: string;
  /** After a last question, with `add_generation_prompt` and without. */
  prompted: string;
  unprompted: string;
  /** What only the start of a reply has. It is empty where the question's own end opens it, as `[/INST]` does. */
  opener: string;
  /** The first marker or word that tells a reply from a question, if it is printed after the last reply too. */
  strayOpener: string | undefined;
  /** The marker after the last reply. */
  closer: string | undefined;
}

export const turnsOf = memoize((sampler: Sampler): Turns | undefined => {
  const beforeReply = between(sampler.render(ONE_TURN).text, SAID.question, SAID.reply);
  const [prompted, unprompted] = [true, false].map((prompt) => sampler.after(SAID.question, QUESTION, { prompt }));
  if (beforeReply === undefined || prompted === undefined || unprompted === undefined) return undefined;
  const tail = sampler.after(SAID.nextReply, TWO_TURNS) ?? '';
  const beforeQuestion = between(sampler.render(TWO_TURNS).text, SAID.reply, SAID.nextQuestion);
  const signs = [...beforeReasoning(beforeReply).matchAll(MARKER_OR_WORD)].map(([sign]) => sign);
  const strayOpener = signs.find(
    (sign) => beforeQuestion?.includes(sign) === false && tail.includes(sign) && unprompted.includes(sign),
  );
  const ownStart = strayOpener
    ? matchLength(/^\s*(<[^\s<>]+>)?\s*/.exec(beforeReply))
    : sharedStart(beforeReply, unprompted);
  const closer = leadingMarker(tail)?.content;
  return {
    beforeReply,
    strayOpener,
    prompted,
    unprompted,
    opener: beforeReasoning(beforeReply.slice(ownStart)),
    closer,
  };
});

/** What the generation prompt adds, up to any reasoning. */
export function promptedHeader(sampler: Sampler): string {
  const { prompted = '', unprompted = '' } = turnsOf(sampler) ?? {};
  return beforeReasoning(prompted.slice(sharedStart(prompted, unprompted)));
}
