import type { Span } from '../../text/span';

/** Problems that leave no doubt about what was meant, so the rest of the file can be trusted. */
export type Mendable =
  'trailing-comma' | 'extra-comma' | 'missing-comma' | 'literal' | 'quotes' | 'space' | 'comment' | 'leading-zero';

export type JsonProblem = Span &
  (
    | { kind: Mendable; replacement: string; repairAt?: Span }
    /** Python reads these, and Rust does not. */
    | { kind: 'non-finite' | 'surrogate' }
    | { kind: 'fatal'; problem: string }
    | { kind: 'too-deep' }
  );

export const isFatal = (problem: JsonProblem): boolean => problem.kind === 'fatal' || problem.kind === 'too-deep';
