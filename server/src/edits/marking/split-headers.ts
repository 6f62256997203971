// A statement that prints a role's header and then the reply is cut in two, so that a block can start between them.
import type { Visit, Want } from '../../analysis/chat/wanted-mask';
import { decodeLiteral, lineBreakBefore } from '../../syntax/jinja/literals';
import { operandsOf, type TraceStep } from '../../syntax/jinja/runtime/statements';
import type { Expression, ExpressionOf, Statement, StatementOf } from '../../syntax/jinja/tree';
import { bodiesOf, statementsIn } from '../../syntax/jinja/walk';
import type { Span, Splice } from '../../text/span';
import { spliceText } from './tags';

/** The offsets, in what a statement printed, at which it goes from one side of the mask to the other. */
function crossing(visits: Visit[]): { step: TraceStep; first: number; last: number } | undefined {
  const startsIn = ({ wants }: Visit) => wants.find((want) => want !== 'either') === 'in';
  const visit = visits.find(({ wants }) => wants.includes('in') && wants.includes('out'));
  // A header that a model must sometimes write itself stays in the mask.
  if (!visit || (!startsIn(visit) && visits.some(startsIn))) return undefined;
  const [side, other]: [Want, Want] = startsIn(visit) ? ['in', 'out'] : ['out', 'in'];
  const last = visit.wants.indexOf(other);
  return { step: visit.step, first: visit.wants.lastIndexOf(side, last) + 1, last };
}

/** The source offset in a string literal after which `length` characters of its value lie behind. */
function offsetInLiteral(
  source: string,
  { start, end, value }: ExpressionOf<'string'>,
  length: number,
): number | undefined {
  for (let offset = start + 1 + length; offset < end - 1; offset++) {
    const [head, tail] = [source.slice(start + 1, offset), source.slice(offset, end - 1)].map(decodeLiteral);
    if (head === value.slice(0, length) && tail === value.slice(length)) return offset;
  }
  return undefined;
}

function cutOf(source: string, statement: StatementOf<'output'>, visits: Visit[]): Splice | undefined {
  const found = crossing(visits);
  if (!found) return undefined;
  const { step, first, last } = found;
  const operands = operandsOf(statement.expression);
  const dashed = source.startsWith('{{-', statement.start);
  const seam = ` }}${dashed ? (lineBreakBefore(source, statement.start) ?? '') : ''}{{${dashed ? '-' : ''} `;
  const ends = step.operandLengths.map((_, index) =>
    step.operandLengths.slice(0, index + 1).reduce((sum, length) => sum + length),
  );

  const before = ends.findIndex((end, index) => first <= end && end <= last && index < operands.length - 1);
  if (before >= 0) {
    const [left, right] = [operands[before]!, operands[before + 1]!];
    // Printed alone, None would give "None" where adding it to a string raises.
    const isAdded = source.slice(left.end, right.start).includes('+');
    const guard = (isAlone: boolean, { kind }: Expression, text: string) =>
      isAdded && isAlone && kind !== 'string' ? text : '';
    return {
      start: left.end,
      end: right.start,
      text: guard(before === 0, left, " + ''") + seam + guard(before === operands.length - 2, right, "'' + "),
    };
  }
  const index = ends.findIndex((end) => end > first);
  const operand = operands[index];
  const offset =
    operand?.kind === 'string' && !operand.isGrouped
      ? offsetInLiteral(source, operand, first - (ends[index - 1] ?? 0))
      : undefined;
  return offset === undefined
    ? undefined
    : { start: offset, end: offset, text: source[operand!.start] + seam + source[operand!.start] };
}

/** The template with its `{{ … }}` statements cut. */
export function withOutputsSplit(source: string, body: Statement[], visits: Map<Statement, Visit[]>): string {
  const outputs = statementsIn(body).filter((statement) => statement.kind === 'output');
  const cuts = outputs.flatMap((statement) => {
    const cut = cutOf(source, statement, visits.get(statement) ?? []);
    return cut ? [{ cut, start: statement.start }] : [];
  });
  const isForReplies = ({ start, end }: Span) => {
    const around = statementsIn(body).findLast(
      (other) => visits.has(other) && other.start <= start && end <= other.end,
    );
    return around && visits.get(around)!.every(({ isInReply }) => isInReply);
  };
  // No sample has reached these, but they start with the very same header.
  const alike = outputs
    .filter((statement) => !visits.has(statement) && isForReplies(statement))
    .flatMap((statement) => {
      const model = cuts.find(({ cut, start }) => source.startsWith(source.slice(start, cut.end + 1), statement.start));
      const shift = statement.start - (model?.start ?? 0);
      return model ? [{ ...model.cut, start: model.cut.start + shift, end: model.cut.end + shift }] : [];
    });
  return spliceText(source, [...cuts.map(({ cut }) => cut), ...alike]);
}

/** Text between tags needs no change to the source: it is cut in the tree. */
export function splitTexts(source: string, body: Statement[], visits: Map<Statement, Visit[]>): void {
  for (const statement of [...body]) {
    for (const inner of bodiesOf(statement)) splitTexts(source, inner, visits);
    const length = statement.kind === 'text' ? crossing(visits.get(statement) ?? [])?.last : undefined;
    if (statement.kind !== 'text' || length === undefined) continue;
    let cut = statement.start;
    for (let done = 0; done < length; done++) cut += source.startsWith('\r\n', cut) ? 2 : 1;
    const halves = [
      { ...statement, text: statement.text.slice(0, length), end: cut },
      { ...statement, text: statement.text.slice(length), start: cut },
    ];
    body.splice(body.indexOf(statement), 1, ...halves);
  }
}
