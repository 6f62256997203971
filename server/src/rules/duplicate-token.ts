import { familyOf, groupKey } from '../analysis/placeholders/families';
import { type Duplicate, duplicatesOf } from '../analysis/tokens/duplicates';
import { placeOf } from '../analysis/tokens/mentions';
import { type PastedBlock, pastesOf } from '../analysis/tokens/pastes';
import { continueFamily, renameRepeats } from '../edits/continue-family';
import { removeMentions } from '../edits/entries';
import { smallestFirst } from '../edits/plan';
import { renumberNames } from '../edits/renumber';
import type { Folder } from '../folder/folder';
import type { NameMention } from '../formats/mention';
import { firstOf, groupBy, uniqueBy } from '../text/collections';
import { likewise, quote } from '../text/wording';
import type { Draft, Fix, Rule } from './rule';
import { remedyOf } from './support/gap-fixes';
import { alsoAt } from './support/reporting';

export const duplicateToken: Rule = {
  name: 'duplicate-token',
  severity: 'error',
  when: 'One text stands twice among the added tokens or in the vocabulary. In a list of special tokens, or a vocabulary whose IDs are positions, it is a warning.',
  fixes:
    'Write the name that was meant; continue the numbering, for placeholders that were pasted at the end; give the repeat a new name; renumber; remove the repeat. Where a vocabulary gives the text two IDs, you choose the one to keep.',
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

function pasteDraft(folder: Folder, blocks: [PastedBlock, ...PastedBlock[]]): Draft {
  const [{ table, entries, originals }] = blocks;
  const [{ content, id }] = entries;
  const continuing = continueFamily(folder, blocks);
  const removal = () => ({
    edits: removeMentions(
      folder,
      blocks.flatMap((block) => block.entries),
    ),
    intent: { realigns: true },
  });
  const removing = entries.length > 1 ? `Remove the ${entries.length} repeats` : 'Remove the repeat';
  const at = placeOf(entries[0]);
  return {
    at,
    token: content,
    others: entries.map((entry) => entry.content),
    message: `${quote(content)} stands twice in ${table.label}, both times as ID ${id}, and loaders keep one entry.${likewise(entries.length - 1, 'token')} ${continuing.length ? 'For more placeholders, continue the numbering' : removing}.`,
    related: [
      { at: placeOf(firstOf(originals)), message: 'It also stands here.' },
      ...alsoAt(
        at,
        blocks.map((block) => placeOf(block.entries[0])),
      ),
    ],
    fixes: [...continuing, { title: removing, plan: removal }],
  };
}

function draft(folder: Folder, group: [Duplicate<NameMention>, ...Duplicate<NameMention>[]], unlisted: number): Draft {
  const [{ label, first, again }] = group;
  const token = again.content;
  const inList = again.kind === 'list';
  const family = familyOf(folder, token);
  const renumbering = family ? renumberNames(folder, family) : [];
  const repeats = group.map((duplicate) => duplicate.again);
  // Out of a list a repeat just goes. Out of a table it would leave a gap, so there it gets a name of its own.
  const fixes = inList
    ? [...removals(folder, group), ...renumbering]
    : [
        ...smallestFirst([...renumbering, ...(family ? renameRepeats(folder, family, repeats) : [])]),
        ...removals(folder, group),
      ];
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

function removals(folder: Folder, group: [Duplicate<NameMention>, ...Duplicate<NameMention>[]]): Fix[] {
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
    return [{ title: 'Remove the repeat', plan: removing('again') }];
  // The later entry loads, but only the user knows which ID was trained.
  return [
    { title: `Keep the later entry, ID ${again.id}, which loads`, onRequest: true, plan: removing('first') },
    { title: `Keep the first entry, ID ${first.id}`, onRequest: true, plan: removing('again') },
  ];
}
