import { apartIfIgnored } from '../../folder/configuration';
import type { Folder } from '../../folder/folder';
import { type Slot, slotsByContent, slotsById, slotsOf } from '../../folder/slots';
import { listsIn } from '../../formats/facts';
import { hasName, type NameMention } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { allRoles } from '../../loaders/specials';
import { isDigit } from '../../syntax/json/scanning';
import type { StringPool } from '../../syntax/json/string-pool';
import { firstOf, groupBy, isDefined, itemAt, keeper, memoize, present } from '../../text/collections';
import { isDelimited } from '../../text/token-shape';
import { encode } from '../../text/utf8';
import { conflictsOf } from '../tokens/conflicts';
import { bestContent, vocabularyOf } from '../tokens/ids';
import { usesIn } from '../tokens/mentions';
import type { Numbered } from './numbering';
import {
  looksLikePlaceholder,
  type NumberedName,
  splitAnyNumber,
  splitConfigured,
  splitNumber,
} from './placeholder-names';

export interface FamilyMember extends Numbered {
  content: string;
  digits: string;
  /** Absent in a list without IDs. */
  id: number | undefined;
  /** Where a finding about it points, and its copies. */
  places: () => NameMention[];
}

/** Three or more placeholders that differ only in their number. */
export interface Family extends Omit<NumberedName, 'digits'> {
  members: FamilyMember[];
}

const SMALLEST_FAMILY = 3;

type Candidate = { name: NumberedName } & Pick<FamilyMember, 'content' | 'id' | 'position' | 'places'>;

/** The tokens that a role, a template, the pipeline or a model config relies on. */
export const tokensInUse = memoize((folder: Folder): Set<string> => {
  return new Set([
    ...usesIn(folder)
      .filter(({ kind }) => kind !== 'list')
      .map((mention) => (hasName(mention) ? mention.content : bestContent(folder, present(mention.id))))
      .filter(isDefined),
    ...allRoles(loadsOf(folder).v5).map(([, { content }]) => content),
  ]);
});

const keptSettled = keeper<Slot[]>();

/** Where two tables contradict each other, only the likelier side is a member. */
export const familiesOf = memoize((folder: Folder): Family[] => {
  const odd = new Set(conflictsOf(folder).map((conflict) => conflict.odd));
  const all = slotsOf(folder);
  const left = odd.size ? all.filter((slot) => odd.has(slot)) : [];
  return familiesAmong(folder, left.length ? keptSettled(all, left, () => all.filter((slot) => !odd.has(slot))) : all);
});

/** With both sides of every contradiction. */
export const writtenFamilies = memoize((folder: Folder): Family[] => familiesAmong(folder, slotsOf(folder)));

const keptFamilies = keeper<Family[]>();

function familiesAmong(folder: Folder, slots: Slot[]): Family[] {
  const lists = folder.documents.flatMap(({ facts }) => listsIn(facts).map(({ tokens }) => tokens));
  const inputs = [
    ...folder.configuration.placeholders,
    JSON.stringify([...tokensInUse(folder)]),
    ...lists,
    ...vocabularyCandidates(folder),
  ];
  return keptFamilies(slots, inputs, () => findFamilies(folder, slots));
}

function findFamilies(folder: Folder, slots: Slot[]): Family[] {
  const inUse = tokensInUse(folder);
  const byPattern = groupBy(
    [...declaredCandidates(folder, slots), ...vocabularyCandidates(folder)],
    ({ name }) => name.pattern,
  );
  for (const list of listCandidates(folder)) {
    for (const [pattern, members] of groupBy(list, ({ name }) => name.pattern))
      if (!byPattern.has(pattern)) byPattern.set(pattern, members);
  }
  return [...byPattern.values()]
    .filter((candidates) => candidates.length >= SMALLEST_FAMILY)
    .map((candidates) => {
      const { pattern, prefix, suffix } = candidates[0].name;
      const members = candidates.map(({ name, content, id, position, places }) => ({
        content,
        id,
        position,
        places,
        digits: name.digits,
        pinned: inUse.has(content),
      }));
      return { pattern, prefix, suffix, members: members.sort((a, b) => a.position - b.position) };
    });
}

const membership = (folder: Folder) => familyByContent(familiesOf(folder));

const familyByContent = memoize((families: Family[]) => {
  const byContent = new Map<string, Family>();
  for (const family of families) for (const { content } of family.members) byContent.set(content, family);
  return byContent;
});

export const familyOf = (folder: Folder, content: string): Family | undefined => membership(folder).get(content);

/** The last one or two of a family that has been claimed. Only the plainest names are trusted without a family. */
const isLeftOver = (folder: Folder, content: string): boolean =>
  /reserved|unused|placeholder|dummy/i.test(content) &&
  isDelimited(content) &&
  looksLikePlaceholder(content, folder.configuration) &&
  slotsByContent(folder).get(content)?.length === 1;

export const isPlaceholder = (folder: Folder, content: string): boolean =>
  membership(folder).has(content) || isLeftOver(folder, content);

export const isFree = (folder: Folder, content: string): boolean =>
  isPlaceholder(folder, content) && !tokensInUse(folder).has(content);

/** By ascending ID. */
export const freePlaceholders = (folder: Folder): FamilyMember[] =>
  familiesOf(folder)
    .flatMap(({ members }) => members.filter(({ pinned }) => !pinned))
    .sort((a, b) => a.position - b.position);

/** Tokens that differ only in a number are one group for a finding, placeholders or not. */
export const groupKey = (folder: Folder, content: string): string =>
  tokensInUse(folder).has(content) || apartIfIgnored(folder.configuration, content)
    ? content
    : (splitAnyNumber(content)?.pattern ?? content);

function declaredCandidates(folder: Folder, slots: Slot[]): Candidate[] {
  const candidates: Candidate[] = [];
  for (const { content, id, declarations } of slots) {
    const name = splitNumber(content, folder.configuration);
    if (name) candidates.push({ name, content, id, position: id, places: () => declarations });
  }
  return candidates;
}

function listCandidates(folder: Folder): Candidate[][] {
  const lists = folder.documents.flatMap(({ facts }) => listsIn(facts));
  return lists.map(({ tokens }) =>
    tokens.flatMap((mention, position) => {
      const { content } = mention;
      const name = splitNumber(content, folder.configuration);
      return name ? [{ name, content, id: undefined, position, places: () => [mention] }] : [];
    }),
  );
}

/** Entries such as BERT's `[unused5]`. A bare `buffer1` is a word that the model has learnt. */
const vocabularyCandidates = memoize((folder: Folder): Candidate[] => {
  const vocabulary = vocabularyOf(folder);
  // Some classes offset the IDs of a SentencePiece model.
  if (!vocabulary || (vocabulary.format === 'sentencepiece' && !loadsOf(folder).known)) return [];
  const initials = [
    '<',
    '[',
    'madeupword',
    ...folder.configuration.placeholders.map((pattern) => firstOf(pattern.split('{n}'))),
  ];
  const byId = slotsById(folder);
  const rows = vocabulary
    .rowsOf(undeclaredSymbols(folder, vocabulary.rows.pool, initials))
    .filter((row) => !byId.has(vocabulary.idAt(row)));
  const candidates = rows.flatMap((row) => {
    const content = vocabulary.contentAt(row);
    const id = vocabulary.idAt(row);
    const setOff = isDelimited(content) || content.startsWith('madeupword');
    const name = setOff ? splitNumber(content, folder.configuration) : splitConfigured(content, folder.configuration);
    return name ? [{ name, content, id, position: id, places: () => [vocabulary.declarationAt(row)] }] : [];
  });
  const merges = candidates.length ? folder.mergesFor(vocabulary.file) : undefined;
  const isMerged = merges?.usage();
  return candidates.filter(({ content }) => !isMerged?.(content));
});

const keptUndeclared = keeper<number[]>();

function undeclaredSymbols(folder: Folder, pool: StringPool, initials: string[]): number[] {
  const numbered = numberedSymbols(pool, initials);
  const slots = slotsOf(folder);
  return keptUndeclared(numbered, [numbered.length, slots], () => {
    const declared = new Set(slots.map(({ content }) => pool.findText(content)));
    return numbered.filter((symbol) => !declared.has(symbol));
  });
}

const sieves = keeper<{ seen: number; symbols: number[] }>();

/** The texts that begin with one of `initials` and hold a digit: a cheap sieve before any string is made. */
function numberedSymbols(pool: StringPool, initials: string[]): number[] {
  const { bytes, starts } = pool;
  const mayBegin = new Uint8Array(256).fill(Number(initials.includes('')));
  for (const initial of initials) mayBegin[encode(initial)[0] ?? 0] = 1;
  // A pool only grows, so each of its texts is looked at once.
  const sieve = sieves(pool, initials, () => ({ seen: 0, symbols: [] }));
  for (let symbol = sieve.seen; symbol < pool.size; symbol++) {
    let offset = starts[symbol] ?? 0;
    if (!mayBegin[bytes[offset] ?? 0]) continue;
    const end = itemAt(starts, symbol + 1);
    while (offset < end && !isDigit(bytes[offset])) offset++;
    if (offset < end) sieve.symbols.push(symbol);
  }
  sieve.seen = pool.size;
  return sieve.symbols;
}
