// A good mask holds each reply, from the end of its role's header to the end of the token that closes it. This file
// renders the samples, marks each character as in or out of that mask, and tells which statement printed it.
import type { Rendered } from '../../syntax/jinja/runtime/render';
import type { Scope } from '../../syntax/jinja/runtime/scope';
import type { TraceStep } from '../../syntax/jinja/runtime/statements';
import { Str } from '../../syntax/jinja/runtime/str';
import { Dict } from '../../syntax/jinja/runtime/values';
import type { Statement } from '../../syntax/jinja/tree';
import { groupBy } from '../../text/collections';
import type { Span } from '../../text/span';
import { ALL_SAMPLES, type Sample } from './abilities';
import { NOT_REPLIES, REPLIES } from './mask';
import type { Sampler } from './sampler';
import { SAID } from './samples';
import { beforeReasoning, leadingMarker, promptedHeader, sharedStart, turnsOf } from './turns';

/** White space at the edges of a reply may be on either side. */
export type Want = 'in' | 'out' | 'either';

/** One run of a statement. */
export interface Visit {
  step: TraceStep;
  printed: string;
  /** For each character of that. */
  wants: Want[];
  /** The variable that holds the message whose turn it is. */
  variable: string | undefined;
  isInReply: boolean;
}

const ROLE_HEADER =
  /^\s*\S{0,40}?\s?(assistant|model|chatbot)\w*[^\s<>\w]*>?(<[^\s<>]*(header|sep|middle)[^\s<>]*>)?\n*/i;

function turnOf({ loops }: TraceStep): { scope: Scope; variable: string; isReply: boolean } | undefined {
  for (const scope of loops) {
    for (const [variable, value] of scope.values) {
      const role = value instanceof Dict ? value.field('role') : undefined;
      if (role instanceof Str) return { scope, variable, isReply: role.text === 'assistant' };
    }
  }
  return undefined;
}

/** A reply starts where the generation prompt for the messages before it would end. */
function replyStart(sampler: Sampler, { messages, options }: Sample, text: string, turn: Span): number {
  const index = messages.findLastIndex(
    ({ role, content }) => role !== 'assistant' && text.slice(0, turn.start).includes(content ?? ''),
  );
  const said = messages[index]?.content ?? '';
  const prompt = said && sampler.after(said, messages.slice(0, index + 1), { ...options, prompt: true });
  const from = text.lastIndexOf(said, turn.start) + said.length;
  const promptEnd = from + sharedStart(beforeReasoning(prompt ?? ''), text.slice(from));
  const printed = text.slice(turn.start, turn.end);
  // Where the message before it is not printed, the prompt for a plain question stands in.
  const header = Math.max(ROLE_HEADER.exec(printed)?.[0].length ?? 0, sharedStart(promptedHeader(sampler), printed));
  return Math.min(turn.end, Math.max(promptEnd, turn.start + header));
}

/** Some templates close a reply only in the next turn, or after the loop: with the marker that ends a chat, or with EOS. */
function replyEnd(sampler: Sampler, text: string, { start, end }: Span): number {
  const isClosed = /[>\]]\s*$/.test(text.slice(start, end));
  const next = isClosed ? undefined : leadingMarker(text.slice(end));
  const turns = turnsOf(sampler);
  const closers = [turns?.strayOpener ? undefined : turns?.closer, sampler.context.tokens.get('eos_token')];
  return next && closers.includes(next.content) ? end + next.start + next.content.length : end;
}

/** One message may be printed as two replies. Generation has stopped before the second header. */
function headersAfterCloser(sampler: Sampler, reply: string): Span[] {
  const closer = turnsOf(sampler)?.closer;
  const header = promptedHeader(sampler);
  const at = closer && header ? reply.indexOf(closer + header) : -1;
  return closer && at >= 0 ? [{ start: at + closer.length, end: at + closer.length + header.length }] : [];
}

function wantsOf(sampler: Sampler, sample: Sample, { text, trace }: Rendered): Want[] {
  const wants = Array<Want>(text.length).fill('out');
  const inReplies = trace.filter((step) => turnOf(step)?.isReply);
  for (const steps of groupBy(inReplies, (step) => turnOf(step)?.scope).values()) {
    const turn = { start: Math.min(...steps.map(({ start }) => start)), end: Math.max(...steps.map(({ end }) => end)) };
    // A loop that only looks the messages over, before any is printed, has no turns.
    if (turn.start === turn.end && !text.slice(0, turn.end).includes(SAID.question)) continue;
    const start = replyStart(sampler, sample, text, turn);
    const end = replyEnd(sampler, text, { start, end: turn.end });
    const reply = text.slice(start, end);
    wants.fill('either', start, end).fill('in', end - reply.trimStart().length, start + reply.trimEnd().length);
    for (const header of headersAfterCloser(sampler, reply))
      wants.fill('out', start + header.start, start + header.end);
  }
  for (const { start, end } of inReplies.filter(({ statement }) => statement.kind === 'output')) {
    const printed = text.slice(start, end);
    const holds = (all: string[]) => all.some((said) => printed.includes(said));
    const firstWord = start + printed.length - printed.trimStart().length;
    // Others print a call's results within the turn of the call.
    if (holds(NOT_REPLIES) && !holds(REPLIES)) wants.fill('out', start, end);
    // A header's last line break is not worth cutting a statement for.
    else if (firstWord < end && wants[firstWord] === 'in') wants.fill('either', start, firstWord);
  }
  return wants;
}

/** Every run of every statement, over all the samples that render. */
export function visitsOf(sampler: Sampler): Map<Statement, Visit[]> {
  const visits = ALL_SAMPLES.flatMap((sample) => {
    const rendered = sampler.render(sample.messages, { ...sample.options, traces: true });
    if (rendered.failure) return [];
    const wants = wantsOf(sampler, sample, rendered);
    return rendered.trace.map((step): Visit => {
      const turn = turnOf(step);
      return {
        step,
        printed: rendered.text.slice(step.start, step.end),
        wants: wants.slice(step.start, step.end),
        variable: turn?.variable,
        isInReply: turn?.isReply ?? false,
      };
    });
  });
  return groupBy(visits, ({ step }) => step.statement);
}
