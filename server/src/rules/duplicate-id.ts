import { type Clash, clashesOf, newcomersPlaced, nextFreeIds } from '../analysis/placeholders/clashes';
import { claimable, groupKey, isFree, tokensInUse } from '../analysis/placeholders/families';
import { type Duplicate, duplicatesOf } from '../analysis/tokens/duplicates';
import { idPlaceOf, placeOf } from '../analysis/tokens/mentions';
import { nextId } from '../analysis/tokens/shifts';
import { rowCount } from '../analysis/weights/embedding';
import { apartIfIgnored } from '../folder/configuration';
import { Folder } from '../folder/folder';
import type { Declaration } from '../formats/mention';
import { groupBy, type NonEmpty, uniqueBy } from '../text/collections';
import { place } from '../text/span';
import { likewise, quote } from '../text/wording';
import type { Draft, Fix, Rule } from './rule';
import { layoutFix, remedyOf, renumbering } from './support/placeholder-fixes';
import { alsoAt } from './support/reporting';

export const duplicateId: Rule = {
  name: 'duplicate-id',
  severity: 'error',
  when: 'One ID stands twice in one list of tokens, or one entry has two names, as after a merge.',
  fixes:
    'Write the ID that was meant; let a named token take the place of the placeholder; give the later of two names the next free ID; take the new name out; renumber placeholders.',
  symptom: 'repeated-id',
  check(folder) {
    const { ids, more } = duplicatesOf(folder);
    const inVocabulary = groupBy(
      ids.filter(({ again }) => again.kind === 'vocabulary'),
      ({ again }) => apartIfIgnored(folder.configuration, again.content),
    );
    const inTables = groupBy(clashesOf(folder), ({ newcomer }) => groupKey(folder, newcomer.content));
    return [
      ...[...inTables.values()].map((group) => clashDraft(folder, group)),
      ...[...inVocabulary.values()].map((group) => vocabularyDraft(group, more.ids)),
    ];
  },
};

function vocabularyDraft(group: NonEmpty<Duplicate>, unlisted: number): Draft {
  const [{ label, first, again }] = group;
  const others = uniqueBy(group, (duplicate) => duplicate.again.id).length - 1 + unlisted;
  return {
    at: idPlaceOf(again),
    token: again.content,
    others: group.flatMap((duplicate) => [duplicate.first.content, duplicate.again.content]),
    message: `${sharing(label, first, again)} They share one row of weights, and decoding picks either.${likewise(others, 'ID')} Give each token its own ID.`,
    related: [{ at: idPlaceOf(first), message: `${quote(first.content)} has it here.` }],
  };
}

const sharing = (label: string, first: Declaration, again: Declaration): string =>
  `ID ${again.id} is given to both ${quote(first.content)} and ${quote(again.content)} in ${label}.`;

function clashDraft(folder: Folder, group: NonEmpty<Clash>): Draft {
  const [clash] = group;
  const { label, holder, newcomer, isCertain } = clash;
  // Two names in one entry share the place of their ID too.
  const locate = (entry: Declaration, other: Declaration) => (entry.entry === other.entry ? placeOf : idPlaceOf)(entry);
  const at = locate(newcomer, holder);
  const others = uniqueBy(group, (one) => one.newcomer.id).length - 1;
  const fixes = isCertain ? fixesFor(folder, clash) : rivalFixes(folder, clash);
  const remedy = isCertain || fixes.length === 0 ? remedyOf(fixes, 'Give each token its own ID') : CHOOSE;
  return {
    at,
    token: newcomer.content,
    others: group.flatMap((one) => [one.holder.content, one.newcomer.content]),
    message: `${sharing(label, holder, newcomer)} Loaders drop one of the two, or give it another ID.${likewise(others, 'ID')} ${remedy}`,
    related: [
      { at: locate(holder, newcomer), message: `${quote(holder.content)} has it here.`, sameFault: !isCertain },
      ...alsoAt(
        at,
        group.map((one) => locate(one.newcomer, one.holder)),
      ),
    ],
    fixes,
  };
}

const CHOOSE = 'Either may have had it first: choose the one that is to move.';

function fixesFor(folder: Folder, { holder, newcomer }: Clash): Fix[] {
  const { content } = newcomer;
  if (isFree(folder, content)) return [renumbering(folder)];
  const id = newcomersPlaced(folder).get(content);
  const placing = isFree(folder, holder.content)
    ? [layoutFix(folder, `Put ${quote(content)} in the place of ${quote(holder.content)}`)]
    : id === undefined
      ? []
      : [layoutFix(folder, movingTitle(folder, content, id))];
  const takingOut = layoutFix(folder, `Take ${quote(content)} out`, { dropped: [content] });
  const mayGo = !tokensInUse(folder).has(content);
  return [...placing, ...appending(folder, newcomer, id), ...(mayGo ? [{ ...takingOut, onRequest: true }] : [])];
}

/** A table's last line may be a copy of the one before, with a new name and the old ID. */
function appending(folder: Folder, entry: Declaration, offered: number | undefined): Fix[] {
  const id = nextId(folder);
  const isLast = folder.tables.some(({ entries }) => entries.at(-1) === entry);
  if (!isLast || id === undefined || id === offered || id >= (rowCount(folder) ?? Infinity)) return [];
  return [layoutFix(folder, movingTitle(folder, entry.content, id), { placed: new Map([[entry.content, id]]) })];
}

const rivalFixes = (folder: Folder, { holder, newcomer }: Clash): Fix[] =>
  [newcomer, holder].flatMap((entry) => {
    const placed = nextFreeIds(folder, [entry]);
    return [...placed].map(([content, id]) => ({
      ...layoutFix(folder, movingTitle(folder, content, id), { placed }),
      onRequest: true,
      at: place(
        entry.file,
        entry.entry === holder.entry && entry.entry === newcomer.entry ? entry.nameAt : entry.entry,
      ),
    }));
  });

function movingTitle(folder: Folder, content: string, id: number): string {
  const placeholder = claimable(folder).find((slot) => slot.id === id)?.content;
  return `Give ${quote(content)} ${placeholder ? `ID ${id}, in the place of ${quote(placeholder)}` : `the next ID, ${id}`}`;
}
