import { countTrained, type Example, firstTrainedIn, stretchOf } from '../analysis/dataset/example';
import { signsOf } from '../analysis/dataset/signs';
import type { Obstacle } from '../analysis/dataset/trainer';
import { LONGEST_TEXT, type TextRecord, TRL_MAX_LENGTH } from '../analysis/dataset/trainer';
import { type TrainingRun } from '../analysis/dataset/training-run';
import type { Severity } from '../folder/configuration';
import { describeDoubt } from '../phrases/results';
import { RECORD_RULES } from '../rules';
import type { Flaw } from '../rules/rule';
import { type Rule } from '../rules/rule';
import { hasItems } from '../text/collections';
import { count, grouped } from '../text/wording';

// Runs the rules on one record.

/** All that is kept of a record. Its counts are those after the cut. */
export interface RecordVerdict {
  /** Of its longest example, before the cut. None for a record that gives no tokens. */
  length?: number;
  /** The index of its first token that gets a loss; of the later side. */
  firstTrained: number;
  isKept: boolean;
  tokens: number;
  trained: number;
  flaws: RuleFlaw[];
  /** Why we cannot know its tokens. */
  unchecked?: string;
}

export type RuleFlaw = Flaw & { rule: string; severity: Severity };

/** `record` is there for one of texts. */
function flawsOf(examples: Example[], run: TrainingRun, record?: TextRecord): RuleFlaw[] {
  const flaws: RuleFlaw[] = [];
  for (const rule of RECORD_RULES) {
    const flaw =
      (record && rule.checkRecord?.(record)) ?? (hasItems(examples) ? rule.checkExamples?.(examples, run) : undefined);
    if (flaw) flaws.push(flawUnder(rule, flaw));
    if (flaw?.explainsRest) break;
  }
  return flaws;
}

export const flawUnder = ({ name, severity }: Rule, flaw: Flaw): RuleFlaw => ({ rule: name, severity, ...flaw });

function whyUnchecked(obstacle: Obstacle | undefined): string | undefined {
  if (obstacle?.kind === 'doubtful') return describeDoubt(obstacle.token);
  if (obstacle?.kind === 'too-long') return `the text has more than ${count(LONGEST_TEXT, 'character')}`;
  const failure = obstacle?.kind === 'template' ? obstacle.failure : undefined;
  return failure?.kind === 'unknown' || failure?.kind === 'stopped'
    ? `we cannot tell what the template prints: ${failure.message}`
    : undefined;
}

/** Of a record that gives no examples. */
export const NO_VERDICT: RecordVerdict = { firstTrained: 0, isKept: false, tokens: 0, trained: 0, flaws: [] };

export const cutAt = (length = Infinity): TrainingRun['cut'] => ({ at: length, name: `the cut at ${grouped(length)}` });

function totalsOf(examples: Example[], maxLength = Infinity) {
  let tokens = 0;
  let trained = 0;
  let longest = 0;
  let trainsEach = true;
  for (const example of examples) {
    const { length } = example.ids;
    const kept = length > maxLength ? countTrained(stretchOf(example, 0, maxLength)) : example.survey.trained;
    tokens += Math.min(length, maxLength);
    trained += kept + countTrained(example.padding.before) + countTrained(example.padding.after);
    longest = Math.max(longest, length);
    trainsEach &&= kept > 0;
  }
  return { tokens, trained, length: examples.length ? longest : undefined, trainsEach };
}

/** Without a length nothing is cut from the totals, but the rules judge by TRL's default. */
export function verdictOnText(record: TextRecord): RecordVerdict {
  const { examples, trainer, obstacle } = record;
  const { maxLength } = trainer.settings;
  const cut =
    maxLength === undefined
      ? { at: TRL_MAX_LENGTH, name: `TRL's default cut at ${grouped(TRL_MAX_LENGTH)}` }
      : cutAt(maxLength);
  const { trainsEach, length, ...totals } = totalsOf(examples, maxLength);
  return {
    ...NO_VERDICT,
    ...(examples.length > 0 && trainsEach && { ...totals, isKept: true }),
    length,
    firstTrained: Math.max(0, ...examples.map((example) => firstTrainedIn(example))),
    flaws: flawsOf(examples, { signs: signsOf(trainer.folder), cut }, record),
    unchecked: whyUnchecked(obstacle),
  };
}

/** A trainer takes such a record as it is, also if nothing in it is trained. */
export function verdictOnTokens(examples: Example[], run: TrainingRun): RecordVerdict {
  const { tokens, trained, length } = totalsOf(examples, run.cut.at);
  return { firstTrained: 0, isKept: true, tokens, trained, length, flaws: flawsOf(examples, run) };
}
