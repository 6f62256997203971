import { continueFamily } from '../edits/continue-family';
import { removeMentions } from '../edits/entries';
import { renumberNames } from '../edits/renumber';
import type { NameMention } from '../formats/facts';
import { duplicatesOf, type Duplicate } from '../model/duplicates';
import { familyOf, groupKey } from '../model/families';
import type { Folder } from '../model/folder';
import { placeOf } from '../model/mentions';
import { pastesOf, type PastedBlock } from '../model/pastes';
import { groupBy, uniqueBy } from '../text/collections';
import { likewise, quote } from '../text/wording';
import { alsoAt } from './reporting';
import type { Report, Rule } from './rule';

export const duplicateToken: Rule = {
  name: 'duplicate-token',
  severity: 'error',
  when: 'One text stands twice in a table. In a list of special tokens, or a vocabulary whose IDs are positions, it is a warning.',
  fixes:
    'Write the name that was meant; continue the family, for placeholders pasted at the end of a table; renumber; remove the repeat.',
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
      ...pastesOf(folder).map((blocks) => pasteReport(folder, blocks)),
      ...groups(unpasted).map((group, index) => report(folder, group, index === 0 ? more.texts : 0)),
      ...groups(listed.filter(({ again }) => !inTables.has(again.content))).map((group) => report(folder, group, 0)),
    ];
  },
};

function pasteReport(folder: Folder, blocks: [PastedBlock, ...PastedBlock[]]): Report {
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
    message: `${quote(content)} stands twice in ${table.label}, both times as ID ${id}, and loaders keep one entry.${likewise(entries.length - 1, 'token')} ${continuing.length ? 'For more slots, continue the family' : removing}.`,
    related: [
      { at: placeOf(originals[0]!), message: 'It also stands here.' },
      ...alsoAt(
        at,
        blocks.map((block) => placeOf(block.entries[0])),
      ),
    ],
    fixes: [...continuing, { title: removing, plan: removal }],
  };
}

function report(
  folder: Folder,
  group: [Duplicate<NameMention>, ...Duplicate<NameMention>[]],
  unlisted: number,
): Report {
  const [{ label, first, again }] = group;
  const token = again.content;
  const inList = again.kind === 'list';
  const family = familyOf(folder, token);
  const renumbering = family ? renumberNames(folder, family) : [];
  const effect = inList
    ? 'so the list names one token fewer than it seems to'
    : first.id === again.id
      ? `both times as ID ${first.id}, and loaders keep one entry`
      : `as IDs ${first.id} and ${again.id}. A text has only one ID, so one of the two is lost${again.idAt ? ' and later added tokens move down' : ''}`;
  const others = uniqueBy(group, (duplicate) => duplicate.again.content).length - 1 + unlisted;
  const removal = () => ({
    edits: removeMentions(
      folder,
      group.map((duplicate) => duplicate.again),
    ),
    intent: { frees: group.map((duplicate) => duplicate.again.content), realigns: true },
  });
  const at = placeOf(again);
  return {
    at,
    token,
    severity: again.idAt ? 'error' : 'warning',
    message: `${quote(token)} stands twice in ${label}, ${effect}.${likewise(others, 'token')} ${renumbering.length ? 'Renumber the placeholders' : inList ? 'Remove the repeat' : 'Rename or remove one'}.`,
    related: [
      { at: placeOf(first), message: 'It first stands here.' },
      ...alsoAt(
        at,
        group.map((duplicate) => placeOf(duplicate.again)),
      ),
    ],
    fixes: [
      ...renumbering,
      ...(again.kind === 'vocabulary' && !again.idAt ? [] : [{ title: 'Remove the repeat', plan: removal }]),
    ],
  };
}
