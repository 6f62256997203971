import { Lengths } from '../analysis/dataset/lengths';
import { isRow, type SourceRow } from '../analysis/dataset/source-row';
import type { Severity } from '../folder/configuration';
import { flawInFile, unreadableRow } from '../rules/rows/unreadable-row';
import type { Flaw } from '../rules/rule';
import { lastOf } from '../text/collections';
import { grouped } from '../text/wording';
import type { RowVerdict, RuleFlaw } from './row-verdict';

// Sums the verdicts on a file's rows up, and keeps only the first rows of each cause.

export const TRL_MAX_LENGTH = 1024;

/** Further causes of one rule are counted with the last of these. */
const MOST_CAUSES = 10;

export interface FlawedRow {
  /** It counts from 1. */
  number: number;
  row: SourceRow;
  flaw: RuleFlaw;
}

export interface Cause {
  count: number;
  rows: [FlawedRow, ...FlawedRow[]];
}

export interface Totals {
  rows: number;
  kept: number;
  tokens: number;
  trained: number;
  lengths: Lengths;
  /** The rows that have nothing to train within TRL's default length. */
  droppedByDefault: number;
  causes: Map<string, Cause>;
  /** For each reason, the number of rows whose tokens we cannot know. */
  unchecked: Map<string, number>;
}

export class RowTally {
  readonly totals: Totals = {
    rows: 0,
    kept: 0,
    tokens: 0,
    trained: 0,
    lengths: new Lengths(),
    droppedByDefault: 0,
    causes: new Map(),
    unchecked: new Map(),
  };
  private readonly keysByRule = new Map<string, string[]>();

  constructor(
    /** The level that the configuration gives a flaw, or none if it hides it. */
    private readonly levelOf: (flaw: RuleFlaw) => Severity | undefined,
    private readonly mostRows: number,
    private readonly firstNumber = 1,
  ) {}

  /** A row that could not be handed to the trainer has no verdict. */
  add(row: SourceRow, verdict: RowVerdict | undefined): void {
    const { totals } = this;
    totals.rows += Number(isRow(row));
    if (row.problem)
      this.note(row, { rule: unreadableRow.name, severity: unreadableRow.severity, ...flawInFile(row.problem) });
    if (!verdict) return;

    const { length, isKept, tokens, trained, firstTrained, flaws, unchecked } = verdict;
    totals.kept += Number(isKept);
    totals.tokens += tokens;
    totals.trained += trained;
    totals.droppedByDefault += Number(firstTrained >= TRL_MAX_LENGTH);
    if (length !== undefined) totals.lengths.add(length);
    if (unchecked) totals.unchecked.set(unchecked, (totals.unchecked.get(unchecked) ?? 0) + 1);
    for (const flaw of flaws) this.note(row, flaw);
  }

  private note(row: SourceRow, flaw: RuleFlaw): void {
    const severity = this.levelOf(flaw);
    if (!severity) return;
    const { causes, rows } = this.totals;
    const number = this.firstNumber + Math.max(0, rows - 1);
    const key = this.keyOf(`${flaw.rule} ${severity}`, flaw.cause ?? '');
    const flawed = { number, row, flaw: { ...flaw, severity } };
    const cause = causes.get(key);
    if (!cause) causes.set(key, { count: 1, rows: [flawed] });
    else if (cause.count++ < this.mostRows) cause.rows.push(flawed);
  }

  private keyOf(rule: string, cause: string): string {
    const known = this.keysByRule.get(rule) ?? [];
    this.keysByRule.set(rule, known);
    if (!known.includes(cause) && known.length < MOST_CAUSES) known.push(cause);
    return `${rule} ${known.includes(cause) ? cause : lastOf(known)}`;
  }
}

/** `among` is a sentence on the other rows. */
export function describeFlaw({ fact, remedy, isCut }: Flaw, { lengths }: Pick<Totals, 'lengths'>, among = ''): string {
  const most = lengths.keeping(0.99);
  const enough =
    isCut &&
    `A length of ${grouped(lengths.keeping(1))} keeps ${lengths.between(-1) > 1 ? 'all rows' : 'it'} whole${most < lengths.keeping(1) ? `, and ${grouped(most)} keeps 99 in 100` : ''}.`;
  return [fact, among, enough, remedy].filter(Boolean).join(' ');
}
