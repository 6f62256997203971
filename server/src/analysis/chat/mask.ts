import type { Rendered } from '../../syntax/jinja/runtime/render';
import type { Statement } from '../../syntax/jinja/tree';
import { statementsIn } from '../../syntax/jinja/walk';
import { memoize } from '../../text/keeping';
import { Sampler } from './sampler';
import { SAID, TWO_TURNS } from './samples';
import { leadingMarker, promptedHeader } from './turns';

export const marksReplies = memoize((body: Statement[]): boolean =>
  statementsIn(body).some(({ kind }) => kind === 'generation'),
);

export interface MaskProblem {
  kind: 'reply' | 'closer' | 'question';
  /** The text that is on the wrong side, and where it stands. */
  said: string;
  offset: number;
}

/** What others than the assistant say. */
export const NOT_REPLIES = [SAID.system, SAID.laterSystem, SAID.question, SAID.nextQuestion, SAID.result];
export const REPLIES = [SAID.reply, SAID.nextReply, SAID.thought, SAID.nextThought, SAID.argument];

const isMarked = ({ marked }: Rendered, offset: number): boolean =>
  marked.some(({ start, end }) => start <= offset && offset < end);

/** The first thing that `{% generation %}` gets wrong in a sample's text. */
export function maskProblem(rendered: Rendered, closer: string | undefined): MaskProblem | undefined {
  const { text } = rendered;
  const found = (kind: MaskProblem['kind'], all: string[]) =>
    all.map((said) => ({ kind, said, offset: text.indexOf(said) })).filter(({ offset }) => offset >= 0);
  const closers = found('closer', [SAID.reply, SAID.nextReply]).flatMap(({ kind, said, offset }) => {
    const marker = leadingMarker(text.slice(offset + said.length));
    return marker && marker.content === closer
      ? [{ kind, said: closer, offset: offset + said.length + marker.start }]
      : [];
  });
  const isWhollyMarked = ({ said, offset }: MaskProblem) =>
    isMarked(rendered, offset) && isMarked(rendered, offset + said.length - 1);
  return (
    found('question', NOT_REPLIES).find(({ offset }) => isMarked(rendered, offset)) ??
    [...found('reply', REPLIES), ...closers].find((part) => !isWhollyMarked(part))
  );
}

/** The role's header before a reply, which the prompt prints, if the mask takes it in. */
export function maskedHeader(sampler: Sampler): { header: string; rendered: Rendered; offset: number } | undefined {
  const header = promptedHeader(sampler).trim();
  const rendered = sampler.render(TWO_TURNS);
  if (header === '' || rendered.failure) return undefined;
  const offset = [SAID.reply, SAID.nextReply]
    .map((said) => rendered.text.lastIndexOf(header, rendered.text.indexOf(said)))
    .find((start) => start >= 0 && isMarked(rendered, start));
  return offset === undefined ? undefined : { header, rendered, offset };
}

/** The tokens that transformers puts in the mask: it looks each block's first and last character up. */
export function maskOf(
  trained: [number, number][],
  length: number,
  tokenAt: (offset: number) => number | undefined,
): boolean[] {
  const mask = new Array<boolean>(length).fill(false);
  for (const [start, end] of trained) {
    const first = tokenAt(start);
    const last = end > 0 ? tokenAt(end - 1) : undefined;
    if (first === undefined) break;
    mask.fill(true, first, last ? last + 1 : undefined);
  }
  return mask;
}
