import { sampleChat } from '../analysis/chat/sample-chat';
import { slipsOf } from '../analysis/slips/find-slips';
import { vocabularyFileOf } from '../analysis/tokens/ids';
import { type Intent, type Plan, Refusal } from '../edits/plan';
import type { Folder } from '../folder/folder';
import { isHalfWritten } from '../folder/interruption';
import { isReadInFull } from '../formats/facts';
import { CONFIGURATION_FILE } from '../formats/file-kinds';
import type { LibraryLoad } from '../loaders/library-load';
import type { Load } from '../loaders/load';
import { Loads, loadsOf } from '../loaders/loads';
import { TARGETS, titleOf } from '../loaders/targets';
import { whyUnknown } from '../phrases/unchecked';
import { checkedFiles } from '../rules/support/reporting';
import type { Edit } from '../text/span';
import { list, quote } from '../text/wording';
import { requireSameIds, requireSameWrittenIds, type Trial } from './id-guard';
import { newError } from './new-errors';
import { requireEditable } from './subjects';

export interface Vetted extends Required<Pick<Plan, 'edits' | 'notes'>> {
  after: Folder;
  cautions?: Plan['cautions'];
  recovery?: Plan['recovery'];
}

/**
 * Every edit passes through here. It is applied in memory, and refused if any loader would then give a token another
 * ID, or have another token, than the plan intends, or if a new error would appear.
 */
export function vet(before: Folder, makePlan: () => Plan, needsSiblings = true): Vetted {
  const steps = vetInSteps(before, makePlan, needsSiblings);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** The same, with a pause after each step that is slow on a large file. */
export function* vetInSteps(before: Folder, makePlan: () => Plan, needsSiblings: boolean): Generator<unknown, Vetted> {
  requireEditable(before);
  // An unreadable sibling is the better reason, so it is looked for before the plan's own refusals.
  if (needsSiblings) requireWhole(before);
  const { edits, intent = {}, notes = [], cautions = [], review, recovery } = makePlan();
  if (recovery) return { edits, notes, recovery, after: before };
  if (!intent.mendsForm) requireWhole(before);
  if (edits.length === 0) return { edits, notes, after: before };
  yield;
  const after = before.edited(edits);
  yield;
  for (const name of after.editedNames) yield after.factsOf(name);

  const trialsOf = <Made extends Load>(choose: (loads: Loads) => Made[]) =>
    choose(loadsOf(before)).flatMap((old): Trial<Made>[] => {
      const now = choose(loadsOf(after)).find(({ target }) => target === old.target);
      return now ? [{ before, after, old, now }] : [];
    });
  for (const target of TARGETS) yield loadsOf(after).by(target);
  const trials = trialsOf(({ every }) => every);
  const inLibrary = trialsOf(({ all }) => all);

  if (intent.mendsForm) {
    // Form is mended so that a loader can read what is written, so only one that loaded has anything to lose.
    for (const trial of trials.filter(({ old }) => old.verdict === 'loads')) judge(trial, { realigns: true }, edits);
    return { edits, notes, after };
  }
  requireReadable(after, 'would no longer be readable');
  requireKnownIds(inLibrary, intent);
  for (const trial of trials) yield judge(trial, intent, edits);
  if (!trials.some(({ old }) => old.known)) requireSameWrittenIds(before, after, intent);
  yield slipsOf(after);
  requireNoNewError(before, after, edits, intent);
  requireTemplateFollows(before, after, intent);
  const wrappingNotes = inLibrary.flatMap((trial) => compareWrapping(trial, intent));
  return { edits, notes: [...cautions, ...notes, ...(review?.(after) ?? []), ...wrappingNotes], cautions, after };
}

function judge(trial: Trial, intent: Intent, edits: Edit[]): void {
  const { before, after, old, now } = trial;
  const loader = titleOf(old.target);
  if (old.known && now.known) requireSameIds(trial, intent);
  if (old.verdict === 'loads' && now.verdict === 'raises') {
    requireNoNewError(before, after, edits, intent);
    throw new Refusal(`Refused: ${loader} would no longer load the folder.`);
  }
  if (old.known && !now.known && !intent.realigns) {
    throw new Refusal(
      `Refused: ${loader} builds its vocabulary from ${old.added.base?.file}, and we could not tell which IDs it would then give.`,
    );
  }
}

/** With a vocabulary at hand, written IDs are no evidence: the loader's own code decides, and may move a trained token. */
function requireKnownIds(trials: Trial<LibraryLoad>[], { renames, frees, realigns }: Intent): void {
  const changesTokens = !realigns && (renames ?? frees) !== undefined;
  // A renamed token keeps its place in any class. A role may not, so then a loader matters that is no target.
  const matters = ({ before, old }: Trial<LibraryLoad>) =>
    before.configuration.targets.includes(old.target) ||
    (!renames && old.python?.rolesMayMoveIds && old.verdict !== 'raises');
  const blind = trials.find((trial) => !trial.old.known && !trial.now.known && matters(trial));
  if (!changesTokens || !blind || !vocabularyFileOf(blind.before)) return;

  const known = blind.old.python?.rolesMayMoveIds ? undefined : trials.find(({ now }) => now.known)?.now.target;
  const way =
    known && ` If you load it only with ${titleOf(known)}, set "targets" to ["${known}"] in ${CONFIGURATION_FILE}.`;
  throw new Refusal(
    `Refused: we cannot tell which IDs ${titleOf(blind.old.target)} would then give, as ${whyUnknown(blind.before, blind.old).why}.${way ?? ''}`,
  );
}

function requireWhole(folder: Folder): void {
  if (isHalfWritten(folder.interruption))
    throw new Refusal(
      `Refused: an earlier edit was interrupted. Finish it or take it back first, as ${folder.commands.fix} does.`,
    );
  requireReadable(folder);
}

function requireReadable(
  folder: Folder,
  problem = 'cannot be read, and it may name the same tokens. Mend it first',
): void {
  const unreadable = checkedFiles(folder).find(({ facts }) => !isReadInFull(facts));
  if (unreadable) throw new Refusal(`Refused: ${unreadable.name} ${problem}.`);
}

function requireNoNewError(before: Folder, after: Folder, edits: Edit[], intent: Intent): void {
  const error = newError(before, after, edits, intent);
  if (error) throw new Refusal(`Refused, as it would cause an error: ${error.message}`);
}

/** A template may put a marker together from parts, where no rename can reach it. */
function requireTemplateFollows(before: Folder, after: Folder, { renames }: Intent): void {
  if (!renames?.size) return;
  const printed = (folder: Folder) => sampleChat(folder)?.markers.map(({ content }) => content) ?? [];
  const now = new Set(printed(after));
  const lost = printed(before).find((content) => renames.has(content) && !now.has(renames.get(content) ?? ''));
  if (lost)
    throw new Refusal(
      `Refused: the chat template puts ${quote(lost)} together from parts, and would go on printing it. Edit the template first.`,
    );
}

/** Other tokens around every text are refused for a target, and noted for any other loader. */
function compareWrapping({ before, old, now }: Trial<LibraryLoad>, { renames, rewraps }: Intent): string[] {
  const [was, is] = [old.wrapping, now.wrapping].map((wrapping) => wrapping && [...wrapping.before, ...wrapping.after]);
  if (rewraps || !was || !is || old.verdict !== 'loads') return [];
  if (was.map((content) => renames?.get(content) ?? content).join('\n') === is.join('\n')) return [];
  const describe = (tokens: string[]) => list(tokens.map(quote)) || 'nothing';
  const change = `${titleOf(old.target)} would add ${describe(is)} to every text, where it added ${describe(was)}`;
  if (before.configuration.targets.includes(old.target)) throw new Refusal(`Refused: ${change}.`);
  return [`Note that ${change}.`];
}

export const changesSomething = ({ edits, recovery }: Vetted): boolean => edits.length > 0 || recovery !== undefined;

/** Whether a fix is worth offering. One that crashes a check of ours is, so that the crash is told of. */
export function passesGate(folder: Folder, plan: () => Plan): boolean {
  try {
    return changesSomething(vet(folder, plan, false));
  } catch (error) {
    if (error instanceof Refusal) return error.crash !== undefined;
    throw error;
  }
}
