import { templateFor } from '../analysis/chat/chat';
import { marksReplies } from '../analysis/chat/mask';
import { claimable, familyOf, tokensInUse } from '../analysis/placeholders/families';
import { type Family } from '../analysis/placeholders/find-families';
import { consecutive } from '../analysis/placeholders/numbering';
import { rolesOf } from '../analysis/tokens/catalog';
import { nameMentions, pointedAt } from '../analysis/tokens/mentions';
import { sortById } from '../edits/entries';
import { flagAction, tokensNamed } from '../edits/flags';
import { markReplies } from '../edits/marking/mark-replies';
import { movableTemplates, moveTemplates } from '../edits/move-template';
import type { Action } from '../edits/plan';
import { remove } from '../edits/remove';
import { renumber } from '../edits/renumber';
import { check, type Finding, isSerious } from '../engine/check';
import type { Folder } from '../folder/folder';
import { slotsByContent } from '../folder/slots';
import { FILE } from '../formats/file-kinds';
import { type Flag, FLAGS } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { cursorAt } from '../syntax/json/nodes';
import { overlaps, type Place, touches } from '../text/span';
import { quote } from '../text/wording';
import { templateAt } from './template-hover';

/** The findings that an editor underlines at a place. */
export const findingsAt = (folder: Folder, where: Place): Finding[] =>
  check(folder).filter(({ at, related }) =>
    [at, ...related.filter(({ sameFault }) => sameFault).map((other) => other.at)].some(
      (other) => other.file === where.file && overlaps(other, where),
    ),
  );

/** The added token whose text, ID or entry holds the offset. */
export function tokenAt(folder: Folder, file: string, offset: number): string | undefined {
  return (
    pointedAt(folder, file, offset)?.content ??
    folder.factsOf(file).table?.entries.find(({ entry }) => touches(entry, offset))?.content
  );
}

/** The added token at an offset, for which an editor asks a role. */
export function addedTokenAt(folder: Folder, file: string, offset: number): string | undefined {
  const content = tokenAt(folder, file, offset);
  return content !== undefined && slotsByContent(folder).has(content) ? content : undefined;
}

/** Whether an error or a warning that has a fix stands here. Other edits would then only bury that fix. */
export const hasFixableFault = (folder: Folder, where: Place): boolean =>
  findingsAt(folder, where).some((finding) => isSerious(finding) && finding.fixes.length > 0);

/** The free placeholder at an offset, for which an editor asks a name. */
export function claimableAt(folder: Folder, file: string, offset: number): string | undefined {
  const content = tokenAt(folder, file, offset);
  return claimable(folder).some((slot) => slot.content === content) ? content : undefined;
}

/** The edits that make sense at an offset, though nothing is wrong there. */
export function refactorsAt(folder: Folder, file: string, offset: number): Action[] {
  const content = tokenAt(folder, file, offset);
  const key = cursorAt(folder.factsOf(file).root, offset).path.at(-1);
  if (key === 'chat_template' || templateAt(folder, file, offset)) return templateActions(folder, file);
  const flag = FLAGS.find((name) => name === key);
  if (content === undefined) return sorting(folder, file);
  if (flag) return flagActions(folder, content, [flag]);

  const family = familyOf(folder, content);
  const isAdded = slotsByContent(folder).has(content);
  const removable = isAdded && !family && !tokensInUse(folder).has(content);
  return [
    ...(family && skipsNumbers(family) ? [consecutively(folder, family)] : []),
    ...flagActions(folder, content, ['special']),
    ...(removable
      ? [{ title: `Turn ${quote(content)} into a placeholder`, plan: () => remove(folder, [content]) }]
      : []),
    ...sorting(folder, file),
  ];
}

const skipsNumbers = ({ members }: Family): boolean =>
  consecutive(members)?.some((digits, index) => digits !== members[index]?.digits) === true;

const consecutively = (folder: Folder, { pattern }: Family): Action => ({
  title: 'Renumber consecutively',
  plan: () => renumber(folder, { family: pattern, consecutive: true }),
});

function templateActions(folder: Folder, file: string): Action[] {
  const template = templateFor(folder);
  const canMark = template && !template.error && !marksReplies(template.body) && template.source.trim() !== '';
  const canMove = file === folder.configName && movableTemplates(folder).length > 0;
  return [
    ...(canMark ? [{ title: 'Mark the replies with {% generation %}', plan: () => markReplies(folder) }] : []),
    ...(canMove ? [{ title: `Move the template to ${FILE.template}`, plan: () => moveTemplates(folder) }] : []),
  ];
}

function flagActions(folder: Folder, content: string, flags: Flag[]): Action[] {
  const load = loadsOf(folder).main;
  const current = load.added.tokens.get(content)?.flags;
  if (!current || !nameMentions(folder, content).some(({ object }) => object)) return [];
  const family = tokensNamed(folder, content, true);
  return flags
    .filter((flag) => flag !== 'special' || rolesOf(load, content).length === 0)
    .flatMap((flag) => [
      flagAction(folder, [content], flag, !current[flag]),
      ...(family.length > 1 ? [flagAction(folder, family, flag, !current[flag])] : []),
    ]);
}

function sorting(folder: Folder, file: string): Action[] {
  const { table } = folder.factsOf(file);
  if (table?.kind !== 'added' || table.entries.every(({ id }, index) => id >= (table.entries[index - 1]?.id ?? id)))
    return [];
  return [{ title: 'Sort by ID', plan: () => ({ edits: sortById(folder, table) }) }];
}
