import { Trainer } from '../analysis/dataset/trainer';
import { templateFor } from '../analysis/chat/chat';
import { marksReplies } from '../analysis/chat/mask';
import { isConversational, type Shape } from '../analysis/dataset/shapes';
import type { Obstacle, TrainingRow, TrainingSettings } from '../analysis/dataset/trainer';
import { tokenizerFor } from '../analysis/pipeline/tokenizer-json';
import { markedSource } from '../edits/marking/mark-replies';
import { Refusal } from '../edits/plan';
import type { Severity } from '../folder/configuration';
import { Folder } from '../folder/folder';
import type { WholeTokenizer } from '../folder/probes';
import { loadsOf } from '../loaders/loads';
import { titleOf } from '../loaders/targets';
import { describeDoubt } from '../phrases/results';
import { unreadableTokenFile } from '../phrases/unchecked';
import { ROW_RULES } from '../rules';
import { untrainedToken } from '../rules/model/untrained-token';
import type { Flaw } from '../rules/rule';
import { parseJinja } from '../syntax/jinja/parser';
import { isDefined, memoize } from '../text/collections';

// Runs the rules on one training row.

/** All that is kept of a row. Its counts are those after the cut. */
export interface RowVerdict {
  /** Of its longer side, before the cut. None for a row that gives no tokens. */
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

export interface Training {
  trainer: Trainer;
  tokenizer: WholeTokenizer;
  /** What the totals rest on. */
  notes: string[];
}

const MARKED_IN_MEMORY =
  'The chat template has no {% generation %}, so its replies were marked in memory. These totals hold after "mark-replies": without it TRL raises, or uses a template of its own.';

const trainings = memoize<Folder, Map<string, Training>>(() => new Map());

/** It throws a `Refusal` if the model cannot encode such rows. */
export function trainingFor(folder: Folder, settings: TrainingSettings, shape: Shape | undefined): Training {
  const key = JSON.stringify([settings, shape]);
  const training =
    trainings(folder).get(key) ?? setUp(folder, settings, shape !== undefined && isConversational(shape));
  trainings(folder).set(key, training);
  return training;
}

function setUp(folder: Folder, settings: TrainingSettings, needsTemplate: boolean): Training {
  const { main, library } = loadsOf(folder);
  const title = titleOf(main.target);
  const notes: string[] = [];
  const advice = 'Run "check" on the model, and mend that first.';
  if (main.verdict === 'raises' || unreadableTokenFile(folder))
    throw new Refusal(`${title} does not load this model. ${advice}`);
  let tokenizer = tokenizerFor(folder, main);
  if ('unknown' in tokenizer) {
    const why = `The IDs in ${title} are unknown: ${tokenizer.unknown}.`;
    tokenizer = tokenizerFor(folder, library);
    if ('unknown' in tokenizer) throw new Refusal(`${why} Give a model that has a tokenizer.json.`);
    notes.push(`${why} The rows were encoded with tokenizer.json alone.`);
  }

  const used = needsTemplate ? [templateFor(folder), templateFor(folder, true)].filter(isDefined) : [];
  if (used.some(({ error }) => error)) throw new Refusal(`The chat template does not compile. ${advice}`);
  const unmarked = settings.assistantOnly ? used.filter(({ body }) => !marksReplies(body)) : [];
  const marked = new Map(unmarked.map((template) => [template, parseJinja(markedSource(folder, template)).body]));
  if (marked.size > 0) notes.push(MARKED_IN_MEMORY);
  return {
    trainer: new Trainer(folder, settings, (template) => marked.get(template) ?? template.body),
    tokenizer,
    notes,
  };
}

function flawsOf(row: TrainingRow): RuleFlaw[] {
  const flaws: RuleFlaw[] = [];
  for (const rule of [...ROW_RULES, untrainedToken]) {
    const flaw = rule.checkRow?.(row);
    if (flaw) flaws.push({ rule: rule.name, severity: rule.severity, ...flaw });
    if (flaw?.explainsRest) break;
  }
  return flaws;
}

function whyUnchecked(obstacle: Obstacle | undefined): string | undefined {
  if (obstacle?.kind === 'doubtful') return describeDoubt(obstacle.token);
  const failure = obstacle?.kind === 'template' ? obstacle.failure : undefined;
  return failure?.kind === 'unknown' || failure?.kind === 'stopped'
    ? `we cannot tell what the template prints: ${failure.message}`
    : undefined;
}

export function verdictOn(row: TrainingRow): RowVerdict {
  const { examples, trainer, obstacle } = row;
  const masks = examples.map(({ mask }) => mask.slice(0, trainer.settings.maxLength));
  const isKept = masks.length > 0 && masks.every((mask) => mask.includes(true));
  const total = (count: (mask: boolean[]) => number) =>
    isKept ? masks.reduce((sum, mask) => sum + count(mask), 0) : 0;
  return {
    length: examples.length ? Math.max(...examples.map(({ ids }) => ids.length)) : undefined,
    firstTrained: Math.max(0, ...examples.map(({ mask }) => mask.indexOf(true))),
    isKept,
    tokens: total((mask) => mask.length),
    trained: total((mask) => mask.reduce((sum, isTrained) => sum + Number(isTrained), 0)),
    flaws: flawsOf(row),
    unchecked: whyUnchecked(obstacle),
  };
}
