import { familyOf, groupKey, isFree } from '../analysis/placeholders/families';
import { looksLikePlaceholder } from '../analysis/placeholders/placeholder-names';
import { type Duplicate, duplicatesOf } from '../analysis/tokens/duplicates';
import { placeOf } from '../analysis/tokens/mentions';
import { type PastedBlock, pastesOf } from '../analysis/tokens/pastes';
import { removeMentions } from '../edits/entries';
import { planLayout } from '../edits/layout/layout-plan';
import { layoutNotes } from '../edits/renumber';
import type { Folder } from '../folder/folder';
import { slotsOf } from '../folder/slots';
import type { NameMention } from '../formats/mention';
import { groupBy, type NonEmpty, uniqueBy } from '../text/collections';
import { memoize } from '../text/keeping';
import { count, likewise, quote } from '../text/wording';
import type { Draft, Fix, Rule } from './rule';
import { isMeantAsMore, layoutFix, layoutWith, remedyOf, renumbering } from './support/placeholder-fixes';
import { alsoAt } from './support/reporting';

export const duplicateToken: Rule = {
  name: 'duplicate-token',
  severity: 'error',
  when: 'One text stands twice among the added tokens or in the vocabulary. In a list of special tokens, or a vocabulary whose IDs are positions, it is a warning.',
  fixes:
    'Write the name that was meant; make pasted placeholders more placeholders; renumber; remove the repeat. Where a vocabulary gives the text two IDs, you choose the one to keep.',
  symptom: 'repeated-name',
  check(folder) {
    const { texts, listed, more } = duplicatesOf(folder);
    const inTables = new Set(texts.map(({ again }) => again.content));
    const pasted = new Set(
      pastesOf(folder).flatMap((blocks) => blocks.flatMap(({ entries, originals }) => [...entries, ...originals])),
    );
    const unpasted = texts.filter(({ again }) => !pasted.has(again));
    const groups = <T extends NameMention>(duplicates: Duplicate<T>[]) => [
      ...groupBy(duplicates, ({ again }) => groupKey(folder, again.content)).values(),
    ];
    return [
      ...pastesOf(folder).map((blocks) => pasteDraft(folder, blocks)),
      ...groups(unpasted).map((group, index) => draft(folder, group, index === 0 ? more.texts : 0)),
      ...groups(listed.filter(({ again }) => !inTables.has(again.content))).map((group) => draft(folder, group, 0)),
    ];
  },
};

function pasteDraft(folder: Folder, blocks: NonEmpty<PastedBlock>): Draft {
  const [{ table, entries, originals }] = blocks;
  const [{ content, id }] = entries;
  const removing = layoutFix(
    folder,
    entries.length > 1 ? `Remove the ${entries.length} repeats` : 'Remove the repeat',
    {
      grows: false,
    },
  );
  const growing = entries.some((entry) => isFree(folder, entry.content)) ? moreOf(folder) : [];
  const fixes = isMeantAsMore(blocks) ? [...growing, removing] : [removing, ...growing];
  const at = placeOf(entries[0]);
  return {
    at,
    token: content,
    others: entries.map((entry) => entry.content),
    message: `${quote(content)} stands twice in ${table.label}, both times as ID ${id}, and loaders keep one entry.${likewise(entries.length - 1, 'token')} ${fixes[0] === removing ? removing.title : 'For more placeholders, renumber them'}.`,
    related: [
      { at: placeOf(originals[0]), message: 'It also stands here.' },
      ...alsoAt(
        at,
        blocks.map((block) => placeOf(block.entries[0])),
      ),
    ],
    fixes,
  };
}

/** The fix that makes all pasted placeholders new ones, if the embedding has room for any. */
const moreOf = memoize((folder: Folder): Fix[] => {
  const layout = layoutWith(folder, { grows: true });
  const top = slotsOf(folder).at(-1)?.id ?? 0;
  const added = layout.tokens.filter(
    ({ content, id }) => id > top && looksLikePlaceholder(content, folder.configuration),
  );
  const last = added.at(-1);
  if (!last) return [];
  const title = `Renumber as ${count(added.length, 'more placeholder')}, up to ${quote(last.content)}, ID ${last.id}`;
  return [
    {
      title,
      plan: () => ({ ...planLayout(folder)(layout), notes: layout.unfitted ? layoutNotes(folder, layout) : [] }),
    },
  ];
});

function draft(folder: Folder, group: NonEmpty<Duplicate<NameMention>>, unlisted: number): Draft {
  const [{ label, first, again }] = group;
  const token = again.content;
  const inList = again.kind === 'list';
  const family = familyOf(folder, token);
  const renumbered = family && (!inList || family.members[0]?.id === undefined) ? [renumbering(folder)] : [];
  // One line of a list was doubled by mistake, and just goes. Out of a table it would leave a gap.
  const fixes =
    inList && group.length === 1
      ? [...removals(folder, group), ...renumbered]
      : [...renumbered, ...removals(folder, group)];
  const effect = inList
    ? 'so the list names one token fewer than it seems to'
    : first.id === again.id
      ? `both times as ID ${first.id}, and loaders keep one entry`
      : `as IDs ${first.id} and ${again.id}. A token can have only one ID, so the other is lost${again.idAt ? ' and later added tokens move down' : ''}`;
  const others = uniqueBy(group, (duplicate) => duplicate.again.content).length - 1 + unlisted;
  const at = placeOf(again);
  return {
    at,
    token,
    others: group.map((duplicate) => duplicate.again.content),
    severity: again.idAt ? 'error' : 'warning',
    message: `${quote(token)} stands twice in ${label}, ${effect}.${likewise(others, 'token')} ${inList || family ? remedyOf(fixes, 'Remove the repeat') : 'Rename or remove one.'}`,
    related: [
      { at: placeOf(first), message: 'It first stands here.' },
      ...alsoAt(
        at,
        group.map((duplicate) => placeOf(duplicate.again)),
      ),
    ],
    fixes,
  };
}

function removals(folder: Folder, group: NonEmpty<Duplicate<NameMention>>): Fix[] {
  const removing = (side: 'first' | 'again') => () => ({
    edits: removeMentions(
      folder,
      group.map((duplicate) => duplicate[side]),
    ),
    intent: { frees: group.map(({ again }) => again.content), realigns: true },
  });
  const [{ first, again }] = group;
  if (again.kind === 'vocabulary' && !again.idAt) return [];
  if (again.kind !== 'vocabulary' || group.every((duplicate) => duplicate.first.id === duplicate.again.id))
    return [
      { title: group.length > 1 ? `Remove the ${group.length} repeats` : 'Remove the repeat', plan: removing('again') },
    ];
  // The later entry loads, but only the user knows which ID was trained.
  return [
    { title: `Keep the later entry, ID ${again.id}, which loads`, onRequest: true, plan: removing('first') },
    { title: `Keep the first entry, ID ${first.id}`, onRequest: true, plan: removing('again') },
  ];
}
