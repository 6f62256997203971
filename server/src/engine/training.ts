import { templateFor } from '../analysis/chat/chat';
import { marksReplies } from '../analysis/chat/mask';
import { type FileLayout } from '../analysis/dataset/layout';
import { isConversational } from '../analysis/dataset/shapes';
import { Trainer, type TrainingSettings } from '../analysis/dataset/trainer';
import { tokenizerFor } from '../analysis/pipeline/tokenizer-json';
import { markedSource } from '../edits/marking/mark-replies';
import { Refusal } from '../edits/plan';
import { type CommandNames } from '../folder/audience';
import { Folder } from '../folder/folder';
import { type WholeTokenizer } from '../folder/probes';
import { loadsOf } from '../loaders/loads';
import { titleOf } from '../loaders/targets';
import { unreadableTokenFile } from '../phrases/unchecked';
import { parseJinja } from '../syntax/jinja/parser';
import { isDefined } from '../text/collections';
import { keptIn, memoize } from '../text/keeping';
export interface Training {
  trainer: Trainer;
  tokenizer: WholeTokenizer;
  /** What the totals rest on. */
  notes: string[];
}

const markedInMemory = ({ markReplies }: CommandNames): string =>
  `The replies were marked in memory, so these totals hold after ${markReplies}.`;

const trainings = memoize<[Folder], Map<string, Training>>(() => new Map());

/** It throws a `Refusal` if the model cannot encode such rows. */
export const trainingFor = (folder: Folder, settings: TrainingSettings, layout: FileLayout): Training =>
  keptIn(trainings(folder), JSON.stringify([settings, layout]), () => setUp(folder, settings, layout));

function setUp(folder: Folder, settings: TrainingSettings, layout: FileLayout): Training {
  const needsTemplate = layout.shape !== undefined && isConversational(layout.shape);
  const { main, library } = loadsOf(folder);
  const title = titleOf(main.target);
  const notes: string[] = [];
  const advice = `${folder.commands.seeFindings}, and mend that first.`;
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
  if (marked.size > 0) notes.push(markedInMemory(folder.commands));
  return {
    trainer: new Trainer(folder, settings, layout, marked),
    tokenizer,
    notes,
  };
}
