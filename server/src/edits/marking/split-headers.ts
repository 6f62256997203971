// A statement that prints a role's header and then the reply is cut in two, so that a block can start between them.
// Each cut has a form of its own, by which `unmark.ts` knows it again.
import type { Visit } from '../../analysis/chat/wanted-mask';
import { decodeLiteral, lineBreakBefore } from '../../syntax/jinja/literals';
import { operandsOf } from '../../syntax/jinja/runtime/statements';
import type { Statement, StatementOf } from '../../syntax/jinja/tree';
import { bodiesOf, isName, statementsIn } from '../../syntax/jinja/walk';
import type { Span, Splice } from '../../text/span';
import { escapeJinja } from '../spelling';
import { spliceText } from './tags';

/** Where, in what one run of a statement printed, it passes from one side of the mask to the other. */
interface Crossing {
  visit: Visit;
  /** Only white space lies between these two offsets, so any cut from the first to the last will do. */
  first: number;
  last: number;
}

const startsInMask = ({ wants }: Visit): boolean => wants.find((want) => want !== 'either') === 'in';

function crossingOf(visits: Visit[]): Crossing | undefined {
  const visit = visits.find(({ wants }) => wants.includes('in') && wants.includes('out'));
  // A header that a model must sometimes write itself stays in the mask.
  if (!visit || (!startsInMask(visit) && visits.some(startsInMask))) return undefined;
  const { wants } = visit;
  const last = wants.indexOf(startsInMask(visit) ? 'out' : 'in');
  return { visit, first: wants.lastIndexOf(startsInMask(visit) ? 'in' : 'out', last) + 1, last };
}

/** Ends one `{{ … }}` and opens the next, in the style of the statement that is cut. */
function seamIn(source: string, { start }: Statement): string {
  return source.startsWith('{{-', start) ? ` }}${lineBreakBefore(source, start) ?? ''}{{- ` : ' }}{{ ';
}

type Output = StatementOf<'output'>;

/** `header + reply` becomes `header }}{{ '' + reply`. Printed alone, None would give "None" where the sum raises. */
function cutBetweenOperands(source: string, statement: Output, { visit, first, last }: Crossing): Splice | undefined {
  const operands = operandsOf(statement.expression);
  const index = runningTotals(visit.step.operandLengths).findIndex((end) => first <= end && end <= last);
  const left = operands[index];
  const right = operands[index + 1];
  if (!left || !right) return undefined;
  const operator = source.slice(left.end, right.start);
  const guard = index === 0 && left.kind !== 'string' && operator.includes('+') ? " + ''" : '';
  return { start: left.end, end: left.end, text: `${guard}${seamIn(source, statement)}''` };
}

/** `'header reply'` becomes `'header ' }}{{ "" ~ 'reply'`. */
function cutWithinString(source: string, statement: Output, { visit, first }: Crossing): Splice | undefined {
  const ends = runningTotals(visit.step.operandLengths);
  const index = ends.findIndex((end) => end > first);
  const literal = operandsOf(statement.expression)[index];
  if (literal?.kind !== 'string' || literal.isGrouped) return undefined;

  // Escapes make the source longer than the value.
  const head = literal.value.slice(0, first - (ends[index - 1] ?? 0));
  const mark = source.charAt(literal.start);
  for (let offset = literal.start + 1 + head.length; offset < literal.end - 1; offset++) {
    const isCut =
      decodeLiteral(source.slice(literal.start + 1, offset)) === head &&
      decodeLiteral(source.slice(offset, literal.end - 1)) === literal.value.slice(head.length);
    if (isCut) return { start: offset, end: offset, text: `${mark}${seamIn(source, statement)}"" ~ ${mark}` };
  }
  return undefined;
}

/** A whole turn in one variable is cut as it is printed, after the marker that ends its header. */
function cutOfValue(source: string, statement: Output, { visit, last }: Crossing): Splice | undefined {
  const { expression } = statement;
  const header = visit.printed.slice(0, last);
  const ending = /<[^\s<>]+>\s*$/.exec(header)?.[0] ?? header;
  if (!isName(expression) || startsInMask(visit) || header.indexOf(ending) + ending.length !== last) return undefined;
  const { name } = expression;
  const length = `${name}.split('${escapeJinja(ending)}')[0] | length + ${[...ending].length}`;
  const text = `[:${length}]${seamIn(source, statement)}${name}[${length}:]`;
  return { start: expression.end, end: expression.end, text };
}

const runningTotals = (lengths: number[]): number[] =>
  lengths.map((_, index) => lengths.slice(0, index + 1).reduce((sum, length) => sum + length));

function cutOf(source: string, statement: Output, visits: Visit[]): Splice | undefined {
  const crossing = crossingOf(visits);
  return (
    crossing &&
    (cutBetweenOperands(source, statement, crossing) ??
      cutWithinString(source, statement, crossing) ??
      cutOfValue(source, statement, crossing))
  );
}

/** The template with its `{{ … }}` statements cut. */
export function withOutputsSplit(source: string, body: Statement[], visits: Map<Statement, Visit[]>): string {
  const statements = statementsIn(body);
  const outputs = statements.filter((statement) => statement.kind === 'output');
  const cuts = outputs.flatMap((statement) => {
    const cut = cutOf(source, statement, visits.get(statement) ?? []);
    return cut ? [{ cut, start: statement.start }] : [];
  });

  const isForReplies = ({ start, end }: Span) => {
    const around = statements.findLast((other) => visits.has(other) && other.start <= start && end <= other.end);
    return around && visits.get(around)?.every(({ isInReply }) => isInReply);
  };
  // No sample has reached these, but they start with the very same header.
  const alike = outputs
    .filter((statement) => !visits.has(statement) && isForReplies(statement))
    .flatMap((statement) => {
      const model = cuts.find(({ cut, start }) => source.startsWith(source.slice(start, cut.end + 1), statement.start));
      const offset = model && model.cut.start + statement.start - model.start;
      return model && offset ? [{ ...model.cut, start: offset, end: offset }] : [];
    });
  return spliceText(source, [...cuts.map(({ cut }) => cut), ...alike]);
}

/** Text between tags needs no change to the source: it is cut in the tree. */
export function splitTexts(source: string, body: Statement[], visits: Map<Statement, Visit[]>): void {
  for (const statement of [...body]) {
    for (const inner of bodiesOf(statement)) splitTexts(source, inner, visits);
    const length = statement.kind === 'text' ? crossingOf(visits.get(statement) ?? [])?.last : undefined;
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
