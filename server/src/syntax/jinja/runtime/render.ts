import type { Span } from '../../../text/span';
import type { Statement } from '../tree';
import { type Expression } from '../tree';
import { Failure, withSteps } from './failure';
import { globalsAt } from './globals';
import { Scope } from './scope';
import { Interpreter, type TraceStep } from './statements';
import { Str, unitOffsets } from './str';
import type { Value } from './values';

/** A stretch of the text, and the part of the template that printed it. */
export interface Printed extends Span {
  origin: Span | undefined;
}

/** Spans of the text count UTF-16 units. */
export interface Rendered {
  text: string;
  origins: Printed[];
  /** What `{% generation %}` marks; and the same in code points, as transformers gives it. */
  marked: Span[];
  trained: [number, number][];
  trace: TraceStep[];
  failure?: undefined;
}

export type Rendering = (
  Rendered | { text?: undefined; failure: Pick<Failure, 'kind' | 'message' | 'span' | 'variable'> }
) & {
  /** With a trace: the last value of each expression that was reached. */
  values?: ReadonlyMap<Expression, Value>;
};

export interface RenderOptions {
  now: Date;
  steps: number;
  traces?: boolean;
}

/** Gives Python's text or Python's error. Where we could not tell which, the failure says so. */
export function renderJinja(
  body: Statement[],
  variables: ReadonlyMap<string, Value>,
  { now, steps, traces }: RenderOptions,
): Rendering {
  const interpreter = new Interpreter();
  if (traces) Object.assign(interpreter, { trace: [], values: new Map() });
  try {
    const { text, runs } = withSteps(steps, () => {
      interpreter.run(body, new Scope(body, new Map([...globalsAt(now), ...variables])));
      return Str.join(interpreter.printed);
    });
    let end = 0;
    const origins = runs.map(({ length, origin }) => ({ start: end, end: (end += length), origin }));
    const trained = interpreter.marked.map(({ start, end }): [number, number] => [start, end]);
    const unitOf = unitOffsets(trained.length ? text : '');
    return {
      text,
      origins,
      trained,
      marked: trained.map(([first, last]) => ({ start: unitOf(first), end: unitOf(last) })),
      trace: interpreter.trace ?? [],
      values: interpreter.values,
    };
  } catch (error) {
    if (error instanceof Failure) return { failure: error, values: interpreter.values };
    // A long chain of operators, or a value nested in itself, has filled the stack.
    if (error instanceof RangeError) return { failure: new Failure('stopped', 'it is nested too deeply') };
    throw error;
  }
}
