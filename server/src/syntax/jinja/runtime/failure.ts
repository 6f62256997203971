import type { Span } from '../../../text/span';

/**
 * `raises`: Python would. `refuses`: the template calls `raise_exception`. `unknown`: it needs something that we do
 * not model. `stopped`: it went past our limits.
 */
export type FailureKind = 'raises' | 'refuses' | 'unknown' | 'stopped';

export class Failure extends Error {
  /** The innermost expression or statement that was running. */
  span: Span | undefined;

  constructor(
    readonly kind: FailureKind,
    message: string,
    /** The undefined variable that it comes from. */
    readonly variable?: string,
  ) {
    super(message);
  }
}

export function raise(message: string): never {
  throw new Failure('raises', message);
}

export function unmodelled(what: string): never {
  throw new Failure('unknown', `it uses ${what}`);
}

/** The most characters in a string, and items in a list. */
const LARGEST_VALUE = 2 ** 22;
/** Characters are handled in bulk, so this many count as one step. */
const CHARACTERS_PER_STEP = 16;

/** A render is synchronous, so one counter serves every operation without being passed to each. */
let stepsLeft = Infinity;

export function withSteps<T>(steps: number, run: () => T): T {
  stepsLeft = steps;
  try {
    return run();
  } finally {
    stepsLeft = Infinity;
  }
}

export function spend(steps = 1): void {
  if ((stepsLeft -= steps) < 0) throw new Failure('stopped', 'it takes too many steps');
}

/** To be called before a string of this length is made or searched. */
export function spendOnText(length: number): void {
  if (length > LARGEST_VALUE) throw new Failure('stopped', 'its text grows too large');
  spend(length / CHARACTERS_PER_STEP);
}
