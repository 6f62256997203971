import type { Folder } from '../../folder/folder';
import { type Slot, type Slots, slotsByContent, slotsById, slotsIn, slotsOf } from '../../folder/slots';
import type { Mention } from '../../formats/mention';
import type { Vocabulary } from '../../formats/vocabulary';
import { type Base, idsIn } from '../../loaders/added-vocabulary';
import type { LibraryLoad } from '../../loaders/library-load';
import { loadsOf } from '../../loaders/loads';
import { memoize } from '../../text/keeping';
import { looksLikePlaceholder } from '../placeholders/placeholder-names';
import { duplicatedTokens } from './duplicates';
import { isAsEarlier } from './earlier';
import { vocabularyOf } from './ids';

/** Two tables give one token two IDs, or one ID two tokens. */
export interface Conflict {
  kind: 'two-ids' | 'two-names';
  /** The side that was more likely edited, or left behind. */
  odd: Slot;
  usual: Slot;
  /** The targets that read the odd side. */
  readers: LibraryLoad[];
}

/** So many conflicts with the vocabulary mean that it is another model's, and more would tell nothing. */
const MOST_CONFLICTS = 20_000;

/** Each slot of a text but its first, with that one. */
const secondIds = ({ sharingContent }: Slots) =>
  sharingContent
    .flatMap(([first, ...others]) => (first ? others.map((slot) => ({ first, slot })) : []))
    .sort((a, b) => a.slot.id - b.slot.id);

/** What the tables must agree with. The generic class renames the pieces of a SentencePiece model after them, on purpose. */
export function baseToMatch(folder: Folder): Base | undefined {
  const vocabulary = vocabularyOf(folder);
  return (vocabulary?.format === 'sentencepiece' && loadsOf(folder).known?.added.base) || vocabulary;
}

/** The slots whose text the base vocabulary lacks, or has under another ID. */
export function slotsNotIn(base: Base, folder: Folder): Slot[] {
  const ids = idsIn(base, slotsOf(folder));
  return slotsOf(folder).filter(({ id }, index) => ids[index] !== id);
}

export const conflictsOf = memoize((folder: Folder): Conflict[] => {
  const duplicated = duplicatedTokens(folder);
  const vocabulary = vocabularyOf(folder);
  const conflicts: Conflict[] = [];
  const paired = new Set<Slot>();
  const explained = new Set<string>();
  const isJudged = ({ content }: Slot) => content !== '' && !duplicated.has(content);
  // In a file with a syntax error, the parser has guessed at what belongs together.
  const isCertain = ({ declarations }: Slot) => declarations.some(({ file }) => folder.file(file)?.facts.whole);
  const add = (kind: Conflict['kind'], a: Slot, b: Slot) => {
    if (!isCertain(a) || !isCertain(b)) return;
    conflicts.push(orient(folder, kind, a, b));
    paired.add(a).add(b);
    if (kind === 'two-ids') explained.add(a.content);
  };
  const rank = (slot: Slot) => folder.tables.findIndex(({ file }) => file === slot.declarations[0].file);

  const isWhole = vocabulary && folder.factsOf(vocabulary.file).whole;
  const base = baseToMatch(folder);
  if (isWhole && base) {
    for (const slot of slotsNotIn(base, folder)) {
      const rival =
        isJudged(slot) && conflicts.length < MOST_CONFLICTS && vocabularyRival(folder, vocabulary, base, slot);
      if (rival) add(rival.content === slot.content ? 'two-ids' : 'two-names', rival, slot);
    }
  }
  for (const { first, slot } of secondIds(slotsIn(folder))) {
    if (isJudged(slot) && !explained.has(slot.content)) add('two-ids', first, slot);
  }
  for (const group of slotsIn(folder).sharingId) {
    const [first, second] = group
      .filter(({ content }) => !explained.has(content) && !duplicated.has(content))
      .sort((a, b) => rank(a) - rank(b));
    if (first && second && !paired.has(first) && !paired.has(second)) add('two-names', first, second);
  }
  return conflicts;
});

/** The vocabulary's entry that contradicts a slot, with the tables that agree with it. */
function vocabularyRival(folder: Folder, vocabulary: Vocabulary, base: Base, { content, id }: Slot): Slot | undefined {
  const rival = base.idOf(content) === undefined ? base.contentOf(id) : content;
  const entry = rival === undefined ? undefined : vocabulary.declarationOf(rival);
  if (!entry) return undefined;
  const agreeing =
    slotsByContent(folder)
      .get(entry.content)
      ?.find((slot) => slot.id === entry.id)?.declarations ?? [];
  return { content: entry.content, id: entry.id, declarations: [entry, ...agreeing] };
}

/** Whether a loader takes this entry into account. */
export function isReadBy(folder: Folder, load: LibraryLoad, { kind, file, id }: Mention): boolean {
  if (kind === 'role' || kind === 'list') return load.files.includes(file);
  if (kind === 'vocabulary') return load.vocabulary?.file === file;
  const table = load.tables.find((candidate) => candidate.file === file);
  // tokenizer.json's entry of an ID replaces that of added_tokens.json.
  const replaced =
    table?.kind === 'added' &&
    slotsById(folder)
      .get(id ?? NaN)
      ?.some(({ declarations }) => declarations[0].table === 'tokenizer');
  return table !== undefined && !replaced;
}

function orient(folder: Folder, kind: Conflict['kind'], earlier: Slot, later: Slot): Conflict {
  const readersOf = ({ declarations }: Slot) =>
    loadsOf(folder).targeted.filter((load) => declarations.some((entry) => isReadBy(folder, load, entry)));
  const isPlaceholder = ({ content }: Slot) => looksLikePlaceholder(content, folder.configuration);
  // The first of these that tells the two apart decides which is odd.
  const signs: ((slot: Slot) => boolean)[] = [
    (slot) => readersOf(slot).length === 0,
    (slot) => !isAsEarlier(folder, slot) && slot.declarations[0].kind !== 'vocabulary',
    (slot) => kind === 'two-names' && !isPlaceholder(slot),
    (slot) => slot.declarations[0].kind !== 'vocabulary',
    (slot) => kind === 'two-ids' && loadsOf(folder).known?.added.idOf(slot.content) !== slot.id,
    (slot) => slot.declarations.length === 1,
  ];
  const telling = signs.find((sign) => sign(earlier) !== sign(later));
  const [odd, usual] = telling?.(earlier) ? [earlier, later] : [later, earlier];
  return { kind, odd, usual, readers: readersOf(odd) };
}
