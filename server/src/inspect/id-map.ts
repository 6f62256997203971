import { claimable, familiesOf, familyOf, isFree } from '../analysis/placeholders/families';
import { type FamilyMember } from '../analysis/placeholders/find-families';
import { conflictsOf } from '../analysis/tokens/conflicts';
import { duplicatedTokens } from '../analysis/tokens/duplicates';
import { vocabularyOf } from '../analysis/tokens/ids';
import { baseEnd, gapsOf, holesOf, shiftsOf } from '../analysis/tokens/shifts';
import { embeddingOf, rowCount } from '../analysis/weights/embedding';
import { isUntrained, rowState } from '../analysis/weights/rows';
import type { Folder } from '../folder/folder';
import { vocabSize } from '../folder/generation';
import { slotsOf } from '../folder/slots';
import { loadsOf } from '../loaders/loads';
import { neighbours } from '../text/collections';

export type IdKind = 'base' | 'special' | 'added' | 'free' | 'claimed' | 'gap' | 'conflict' | 'spare' | 'unknown';

/** Neighbouring IDs of one kind. */
export interface IdRun {
  kind: IdKind;
  first: number;
  last: number;
  isUntrained?: boolean;
  /** The first token's text. */
  content?: string;
}

export interface Summary {
  /** Without a vocabulary, only the added tokens are counted. */
  hasVocabulary: boolean;
  tokens: number;
  free: number;
  vocabSize?: number;
  /** Those of the embedding in the weights. */
  rows?: number;
}

export function summaryOf(folder: Folder): Summary {
  const added = loadsOf(folder).known?.added;
  const vocabulary = vocabularyOf(folder);
  const declared = new Set(
    [...slotsOf(folder), ...loadsOf(folder).shown.added.tokens.values()].map(({ content }) => content),
  );
  const written =
    (vocabulary?.size ?? 0) + [...declared].filter((content) => vocabulary?.idOf(content) === undefined).length;
  return {
    hasVocabulary: vocabulary !== undefined,
    tokens: added?.base ? added.base.size + added.appended : written,
    free: claimable(folder).length,
    vocabSize: vocabSize(folder)?.size,
    rows: embeddingOf(folder)?.rows,
  };
}

/** A named token is on a claimed slot when the numbers of the placeholders around it leave its number out. */
function claimedIds(families: FamilyMember[][]): Set<number> {
  return new Set(
    families.flatMap((members) =>
      neighbours(members).flatMap(([previous, { id = NaN, digits }]) => {
        const distance = id - (previous.id ?? id);
        const counted =
          distance > 1 && distance < 1000 && Math.abs(Number(digits) - Number(previous.digits)) === distance;
        return counted ? Array.from({ length: distance - 1 }, (_, step) => id - 1 - step) : [];
      }),
    ),
  );
}

type Mark = Omit<IdRun, 'first' | 'last'>;

/** Each token stands at the ID that it loads at, as in the table; where that is unknown, at the written one. */
function tokenMarks(folder: Folder): Map<number, Mark> {
  const faulty = new Set([
    ...duplicatedTokens(folder),
    ...[...conflictsOf(folder).map(({ odd }) => odd), ...shiftsOf(folder).map(({ slot }) => slot)].map(
      ({ content }) => content,
    ),
  ]);
  const families = familiesOf(folder).map(({ members }) => members.filter(({ id }) => id !== undefined));
  const claimed = claimedIds(families);
  const kindOf = (content: string, id: number): IdKind => {
    if (isFree(folder, content)) return 'free';
    if (faulty.has(content)) return 'conflict';
    if (claimed.has(id) || familyOf(folder, content)) return 'claimed';
    return loadsOf(folder).shown.added.tokens.get(content)?.flags.special ? 'special' : 'added';
  };

  const { known } = loadsOf(folder);
  const marks = new Map<number, Mark>();
  for (const token of [...families.flat(), ...(known ? known.added.tokens.values() : slotsOf(folder))]) {
    const { content } = token;
    const id = known ? known.added.idOf(token.content) : token.id;
    if (id !== undefined && Number.isInteger(id) && id >= 0)
      marks.set(id, {
        kind: kindOf(content, id),
        content,
        isUntrained: isUntrained(rowState(folder, id)) || undefined,
      });
  }
  return marks;
}

/** The whole range of IDs, and the embedding's spare rows after it. */
export function idMap(folder: Folder): IdRun[] {
  const marks = tokenMarks(folder);
  for (const id of holesOf(folder)) if (!marks.has(id)) marks.set(id, { kind: 'gap' });

  const end = baseEnd(folder);
  const gapStarts = new Set(gapsOf(folder).map(({ first }) => first));
  const runs: IdRun[] = [];
  const push = (run: IdRun) => {
    const previous = runs.at(-1);
    if (previous?.kind === run.kind && previous.isUntrained === run.isUntrained) previous.last = run.last;
    else if (run.first <= run.last) runs.push(run);
  };
  const fillUpTo = (last: number, beyondBase: (first: number) => IdKind) => {
    const next = () => (runs.at(-1)?.last ?? -1) + 1;
    if (end !== undefined && next() < end && next() <= last)
      push({ kind: 'base', first: next(), last: Math.min(last, end - 1) });
    if (next() <= last) push({ kind: beyondBase(next()), first: next(), last });
  };
  for (const [id, mark] of [...marks].sort(([a], [b]) => a - b)) {
    fillUpTo(id - 1, (first) => (end !== undefined || gapStarts.has(first) ? 'gap' : 'unknown'));
    push({ ...mark, first: id, last: id });
  }
  fillUpTo(Math.max(end ?? 0, rowCount(folder) ?? 0) - 1, () => (end === undefined ? 'unknown' : 'spare'));
  return runs;
}
