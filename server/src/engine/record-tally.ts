import { Lengths } from '../analysis/dataset/lengths';
import { isRecord, type SourceRecord } from '../analysis/dataset/source-record';
import { TRL_MAX_LENGTH } from '../analysis/dataset/trainer';
import type { Severity } from '../folder/configuration';
import { flawInFile, unreadableRow } from '../rules/records/unreadable-row';
import type { Flaw } from '../rules/rule';
import { type NonEmpty } from '../text/collections';
import { grouped } from '../text/wording';
import type { RecordVerdict, RuleFlaw } from './record-verdict';
import { flawUnder } from './record-verdict';

// Sums the verdicts on a file's records up, and keeps only the first ones of each cause.

/** Further causes of one rule are counted with the last of these. */
const MOST_CAUSES = 10;

export interface FlawedRecord {
  /** It counts from 1. */
  number: number;
  record: SourceRecord;
  flaw: RuleFlaw;
}

export interface Cause {
  count: number;
  records: NonEmpty<FlawedRecord>;
}

export interface Totals {
  records: number;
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

export class RecordTally {
  readonly totals: Totals = {
    records: 0,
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
    private readonly mostRecords: number,
    private readonly firstNumber = 1,
  ) {}

  /** A row that could not be handed to the trainer has no verdict. */
  add(record: SourceRecord, verdict: RecordVerdict | undefined): void {
    const { totals } = this;
    totals.records += Number(isRecord(record));
    if (record.problem) this.note(record, flawUnder(unreadableRow, flawInFile(record.problem)));
    if (!verdict) return;

    const { length, isKept, tokens, trained, firstTrained, flaws, unchecked } = verdict;
    totals.kept += Number(isKept);
    totals.tokens += tokens;
    totals.trained += trained;
    totals.droppedByDefault += Number(firstTrained >= TRL_MAX_LENGTH);
    if (length !== undefined) totals.lengths.add(length);
    if (unchecked) totals.unchecked.set(unchecked, (totals.unchecked.get(unchecked) ?? 0) + 1);
    for (const flaw of flaws) this.note(record, flaw);
  }

  private note(record: SourceRecord, flaw: RuleFlaw): void {
    const severity = this.levelOf(flaw);
    if (!severity) return;
    const { causes, records } = this.totals;
    const number = this.firstNumber + Math.max(0, records - 1);
    const key = this.keyOf(`${flaw.rule} ${severity}`, flaw.cause ?? '');
    // Its lists would hold on to their whole batch.
    const flawed = { number, record: { ...record, lists: undefined }, flaw: { ...flaw, severity } };
    const cause = causes.get(key);
    if (!cause) causes.set(key, { count: 1, records: [flawed] });
    else if (cause.count++ < this.mostRecords && !flaw.isOfFile) cause.records.push(flawed);
  }

  private keyOf(rule: string, cause: string): string {
    const known = this.keysByRule.get(rule) ?? [];
    this.keysByRule.set(rule, known);
    if (!known.includes(cause) && known.length < MOST_CAUSES) known.push(cause);
    return `${rule} ${known.includes(cause) ? cause : known.at(-1)}`;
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
