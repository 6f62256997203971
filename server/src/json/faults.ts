import type { Span } from '../text/span';

/** Slips that leave no doubt about what was meant, so the rest of the file can be trusted. */
export type Slip = 'trailing-comma' | 'extra-comma' | 'missing-comma' | 'literal' | 'quotes' | 'space' | 'comment';

export type Fault = Span &
  (
    | { kind: Slip; replacement: string; repairAt?: Span }
    /** Python reads these, and Rust does not. */
    | { kind: 'non-finite' | 'surrogate' }
    | { kind: 'damage'; problem: string }
    | { kind: 'too-deep' }
  );

export const isDamage = (fault: Fault): boolean => fault.kind === 'damage' || fault.kind === 'too-deep';
