import { Refusal, type Intent, type Plan } from '../edits/plan';
import { sampleChat } from '../model/chat';
import { verdictOf } from '../model/failures';
import type { Folder } from '../model/folder';
import { loadOf, loadsOf, type Load } from '../model/load';
import { shiftsAreExplained } from '../model/shifts';
import { slotsByContent, slotsOf, writtenId } from '../model/slots';
import { TARGET_NAMES } from '../model/targets';
import { tokenFinder } from '../model/template-mentions';
import { wrappingOf } from '../model/wrapping';
import { RULES } from '../rules';
import { checkedFiles } from '../rules/reporting';
import { list, quote } from '../text/wording';
import { runRule } from './check';

export interface Vetted extends Required<Pick<Plan, 'edits' | 'notes'>> {
  after: Folder;
}

/**
 * Every edit passes through here. It is applied in memory, and refused if any loader would then give a token another
 * ID, or have another token, than the plan intends, or if a new error would appear.
 */
export function vet(before: Folder, makePlan: () => Plan, needsSiblings = true): Vetted {
  // An unreadable sibling is the better reason, so it is looked for before the plan's own refusals.
  if (needsSiblings) requireReadable(before);
  const { edits, intent = {}, notes = [], review } = makePlan();
  if (!intent.mendsForm) requireReadable(before);
  if (edits.length === 0) return { edits, notes, after: before };
  const after = before.edited(edits);

  const pairs = loadsOf(before).map((old) => [old, loadOf(after, old.target)!] as const);
  for (const [old, now] of pairs) {
    // Form is mended so that a loader can read what is written; what it had before does not count.
    if (intent.mendsForm && verdictOf(before, old) !== 'loads') continue;
    if (old.known && now.known)
      compareLoads(before, after, old, now, intent.mendsForm ? { realigns: true, rewraps: true } : intent);
    else if (old.known && !intent.mendsForm && !intent.realigns && verdictOf(after, now) !== 'raises') {
      requireReadable(after, 'would no longer be readable');
      throw new Refusal(
        `Refused: ${TARGET_NAMES[old.target]} builds its vocabulary from ${old.vocabularyFiles[0]}, and we could not tell which IDs it would then give.`,
      );
    }
    if (verdictOf(before, old) === 'loads' && verdictOf(after, now) === 'raises') {
      requireNoNewError(before, after);
      throw new Refusal(`Refused: ${TARGET_NAMES[old.target]} would no longer load the folder.`);
    }
  }
  if (intent.mendsForm) return { edits, notes, after };
  requireReadable(after, 'would no longer be readable');
  if (!pairs.some(([old]) => old.known)) compareWritten(before, after, intent);
  requireNoNewError(before, after);
  requireTemplateFollows(before, after, intent);
  return {
    edits,
    notes: [
      ...notes,
      ...(review?.(after) ?? []),
      ...pairs.flatMap(([old, now]) => compareWrapping(before, after, old, now, intent)),
    ],
    after,
  };
}

function requireReadable(
  folder: Folder,
  problem = 'cannot be read, and it may name the same tokens. Mend it first',
): void {
  const unreadable = checkedFiles(folder).find(({ facts }) => !facts.whole || facts.table?.complete === false);
  if (unreadable) throw new Refusal(`Refused: ${unreadable.name} ${problem}.`);
}

function compareLoads(before: Folder, after: Folder, old: Load, now: Load, { renames, frees, realigns }: Intent): void {
  const refuse = (what: string) => new Refusal(`Refused: in ${TARGET_NAMES[old.target]}, ${what}.`);
  const free = new Set(frees);
  const expected = new Set<string>();
  for (const content of new Set([...old.added.tokens.keys(), ...(renames?.keys() ?? [])])) {
    const name = renames?.get(content) ?? content;
    const [oldId, newId] = [old.added.idOf(content), now.added.idOf(name)];
    expected.add(name);
    if (
      oldId === newId ||
      oldId === undefined ||
      free.has(content) ||
      (realigns && oldId !== writtenId(before, content))
    )
      continue;
    throw refuse(
      `${quote(name)} would ${newId === undefined ? `be lost from ID ${oldId}` : `move from ID ${oldId} to ${newId}`}`,
    );
  }
  for (const { content, id } of now.added.tokens.values()) {
    const sharer = id === undefined ? undefined : now.added.base?.contentOf(id);
    if (sharer !== undefined && sharer !== content && old.added.idOf(content) !== id && !expected.has(content)) {
      throw refuse(`${quote(content)} would share ID ${id} with ${quote(sharer)}`);
    }
    if (expected.has(content) && !free.has(content)) continue;
    const isNew = !old.added.has(content) || free.has(content);
    const written = slotsByContent(after)
      .get(content)
      ?.map((slot) => slot.id);
    if (
      !isNew ||
      id === undefined ||
      (written ? written.includes(id) || realigns : old.added.has(content) || sharer === content)
    )
      continue;
    throw refuse(
      written
        ? `${quote(content)} would load as ID ${id}, not ${written[0]}`
        : `${quote(content)} would be appended as the new ID ${id}`,
    );
  }
  if (!realigns && old.added.base?.size !== now.added.base?.size)
    throw refuse('the size of the vocabulary would change');
}

/** With no vocabulary in the folder, the written IDs are all that we have. */
function compareWritten(before: Folder, after: Folder, { renames, frees = [] }: Intent): void {
  const free = new Set(frees);
  for (const { content, id } of slotsOf(before)) {
    const name = renames?.get(content) ?? content;
    if (
      free.has(content) ||
      slotsByContent(after)
        .get(name)
        ?.some((slot) => slot.id === id)
    )
      continue;
    throw new Refusal(`Refused: ${quote(name)} would no longer have ID ${id}.`);
  }
}

function requireNoNewError(before: Folder, after: Folder): void {
  // A shift that a duplicate or a conflict hid is not new.
  const rules = RULES.filter(
    ({ name, severity }) =>
      severity === 'error' && !(/^(id-shift|post-processor-id)$/.test(name) && shiftsAreExplained(before)),
  );
  for (const rule of rules) {
    const errors = (folder: Folder) => runRule(folder, rule).filter(({ severity }) => severity === 'error');
    const now = errors(after);
    const old = now.length ? errors(before) : [];
    // Findings are grouped by name, so a rename may split one in two without any new fault.
    if (now.length <= old.length || (old.length > 0 && rule.name.startsWith('id-'))) continue;
    const added = now.find(({ message }) => !old.some((finding) => finding.message === message)) ?? now[0]!;
    throw new Refusal(`Refused, as it would cause an error: ${added.message}`);
  }
}

/** A template may put a marker together from parts, where no rename can reach it. */
function requireTemplateFollows(before: Folder, after: Folder, { renames }: Intent): void {
  if (!renames?.size) return;
  const printed = (folder: Folder) => tokenFinder(folder)(sampleChat(folder)?.text ?? '').map(({ content }) => content);
  const now = new Set(printed(after));
  const lost = printed(before).find((content) => renames.has(content) && !now.has(renames.get(content)!));
  if (lost)
    throw new Refusal(
      `Refused: the chat template puts ${quote(lost)} together from parts, and would go on printing it. Edit the template first.`,
    );
}

function compareWrapping(before: Folder, after: Folder, old: Load, now: Load, { renames, rewraps }: Intent): string[] {
  const [was, is] = [wrappingOf(before, old), wrappingOf(after, now)].map(
    (wrapping) => wrapping && [...wrapping.before, ...wrapping.after],
  );
  if (rewraps || !was || !is || verdictOf(before, old) !== 'loads') return [];
  if (was.map((content) => renames?.get(content) ?? content).join('\n') === is.join('\n')) return [];
  const describe = (tokens: string[]) => list(tokens.map(quote)) || 'nothing';
  const change = `${TARGET_NAMES[old.target]} would add ${describe(is)} to every text, where it added ${describe(was)}`;
  if (before.configuration.targets.includes(old.target)) throw new Refusal(`Refused: ${change}.`);
  return [`Note that ${change}.`];
}
