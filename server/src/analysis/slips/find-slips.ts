import type { Folder } from '../../folder/folder';
import { tablesAreWhole } from '../../folder/slots';
import type { Facts } from '../../formats/facts';
import type { Mention } from '../../formats/mention';
import { type NameMention } from '../../formats/mention';
import { TextFile } from '../../formats/text-file';
import { groupBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { cutOffOf } from '../tokens/cut-off';
import { duplicatesOf } from '../tokens/duplicates';
import { findChangedIds, findChangedNames } from './earlier-slips';
import { findIdSlips } from './id-slips';
import { Ledger, MOST_REPEATS } from './ledger';
import { findListSlips } from './list-slips';
import { findNameSlips } from './name-slips';
import { MOST_SLIPS, type Slip } from './slip';

/** The single values whose correction explains what is wrong with the tables and lists. */
export const slipsOf = memoize((folder: Folder): Slip[] => {
  const { texts, ids: sharedIds } = duplicatesOf(folder);
  if (!tablesAreWhole(folder) || cutOffOf(folder)?.sign === 'empty' || texts.length + sharedIds.length > MOST_REPEATS)
    return [];
  const ledger = new Ledger(folder);
  const changedIds = findChangedIds(ledger);
  const changedNames = findChangedNames(ledger);
  const ids = [...changedIds, ...findIdSlips(ledger)];
  const slips = [...ids, ...changedNames, ...findNameSlips(ledger, ids)];
  for (const inList of findListSlips(ledger)) {
    const [mention] = inList.places;
    const same = slips.find(
      ({ places, meant }) => places[0].content === mention.content && meant.content === inList.meant.content,
    );
    if (!same) slips.push(inList);
    else if (!same.places.includes(mention)) same.places = [...same.places, mention];
  }
  return slips.length > MOST_SLIPS ? [] : slips;
});

/**
 * The folder as if its slips were taken back, though every span still points into the text as it is. Rules check this
 * one, so nothing that merely follows from a slip is reported.
 */
export const asMeant = memoize((folder: Folder): Folder => withoutSlips(folder, slipsOf(folder)));

export function withoutSlips(folder: Folder, slips: Slip[]): Folder {
  const corrections = slips.flatMap(({ places, meant: { content, id } }) =>
    places.map((mention) => ({ mention, meant: { content, id: mention.id === undefined ? undefined : id } })),
  );
  if (corrections.length === 0) return folder;
  const byFile = groupBy(corrections, ({ mention }) => mention.file);
  return folder.withFiles((file) => {
    const inFile = byFile.get(file.name);
    return inFile && file instanceof TextFile ? file.withFacts(corrected(file.facts, inFile)) : file;
  });
}

function corrected(facts: Facts, corrections: { mention: NameMention; meant: Slip['meant'] }[]): Facts {
  const replacements = new Map<Mention, object>(
    corrections.map(({ mention, meant }) => [mention, { ...mention, ...meant }]),
  );
  const replaced = <T extends Mention>(mentions: T[]) => mentions.map((one) => (replacements.get(one) ?? one) as T);
  const { table, vocabulary, specials, mentions } = facts;
  const isInTable = corrections.some(({ mention }) => mention.kind === 'declaration');
  const entries = corrections.flatMap(({ mention, meant: { content, id } }) =>
    vocabulary && mention.kind === 'vocabulary'
      ? [{ entry: vocabulary.entryAt(mention.nameAt.start), content, id: id ?? mention.id }]
      : [],
  );
  return {
    ...facts,
    mentions: entries.length === corrections.length ? mentions : replaced(mentions),
    table: table && isInTable ? { ...table, entries: replaced(table.entries) } : table,
    specials: new Map([...specials].map(([key, setting]) => [key, { ...setting, tokens: replaced(setting.tokens) }])),
    vocabulary: entries.length ? vocabulary?.with(entries) : vocabulary,
  };
}
