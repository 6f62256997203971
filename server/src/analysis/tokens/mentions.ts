import type { Folder } from '../../folder/folder';
import { entriesByContent } from '../../folder/table-index';
import type { Facts } from '../../formats/facts';
import { type Declaration, hasName, isIdAlone, type Mention, type NameMention } from '../../formats/mention';
import type { Vocabulary } from '../../formats/vocabulary';
import { groupBy, isDefined } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { place, type Place, type Span, touches } from '../../text/span';
import { templateMentions } from '../chat/template-mentions';
import { anyVocabulary, bestContent, bestId } from './ids';

/** Every mention outside the vocabularies. */
export const mentionsIn = memoize((folder: Folder): Mention[] => [
  ...folder.documents.flatMap(({ facts }) => facts.mentions),
  ...templateMentions(folder),
]);

const usesInFile = memoize(({ mentions }: Facts) => mentions.filter(({ kind }) => kind !== 'declaration'));

/** Every mention but the entries of tables and vocabularies. */
export const usesIn = memoize((folder: Folder): Mention[] => [
  ...folder.documents.flatMap(({ facts }) => usesInFile(facts)),
  ...templateMentions(folder),
]);

const usesByContent = memoize((folder: Folder) => groupBy(usesIn(folder).filter(hasName), ({ content }) => content));

const declarationsInTables = (folder: Folder, content: string): Declaration[] =>
  folder.tables.flatMap((table) => entriesByContent(table).get(content) ?? []);

/** The vocabularies that edits keep in step, whether or not a loader reads them. */
export const writableVocabularies = (folder: Folder): Vocabulary[] =>
  (['tokenizer', 'vocabJson', 'vocabText'] as const)
    .map((kind) => folder.facts(kind))
    .map((facts) => (facts?.whole && !facts.vocabulary?.malformed.length ? facts.vocabulary : undefined))
    .filter(isDefined);

/** Every place that spells a token's text. */
export const nameMentions = (folder: Folder, content: string): NameMention[] => [
  ...declarationsInTables(folder, content),
  ...(usesByContent(folder).get(content) ?? []),
  ...writableVocabularies(folder).flatMap((vocabulary) => vocabulary.declarationsOf(content)),
];

const byIdAlone = memoize((folder: Folder) => groupBy(usesIn(folder).filter(isIdAlone), ({ id }) => id));

/** Every place that names a token by its ID alone. */
export const idOnlyMentions = (folder: Folder, id: number | undefined): Mention[] =>
  byIdAlone(folder).get(id ?? NaN) ?? [];

export const allMentions = (folder: Folder, content: string): Mention[] => [
  ...nameMentions(folder, content),
  ...idOnlyMentions(folder, bestId(folder, content)),
];

/** The entries that give a token its ID. */
export const declarationsOf = (folder: Folder, content: string): Declaration[] =>
  [...declarationsInTables(folder, content), anyVocabulary(folder)?.declarationOf(content)].filter(isDefined);

/** How messages name the places that stand under no key. */
export const PARTS: Partial<Record<Mention['kind'], string>> = {
  vocabulary: 'the vocabulary',
  merge: 'the merges',
  template: 'the chat template',
};

/** How messages name the table, list or file that a mention stands in. */
export function tableLabel(folder: Folder, { kind, file, key }: Mention): string {
  if (kind === 'vocabulary') return folder.factsOf(file).vocabulary?.label ?? file;
  return kind === 'list' ? `${key} of ${file}` : file;
}

/** Where a finding about a mention points. */
export const placeOf = (mention: Mention): Place =>
  place(mention.file, hasName(mention) ? mention.nameAt : mention.idAt);

export const idPlaceOf = (mention: Mention): Place =>
  place(mention.file, hasName(mention) ? (mention.idAt ?? mention.nameAt) : mention.idAt);

export interface Pointed {
  mention: Mention;
  /** Absent for an ID that no token has. */
  content: string | undefined;
  /** The text or the ID, whichever the offset is on. */
  span: Span;
}

function candidatesAt(folder: Folder, file: string, offset: number): Mention[] {
  const facts = folder.factsOf(file);
  const text = folder.textOf(file);
  const { vocabulary, merges, mentions, templates } = facts;
  const entry = vocabulary && touches(vocabulary.span, offset) ? vocabulary.entryAt(offset) : -1;
  const inBulk = entry >= 0 ? vocabulary?.declarationAt(entry) : merges?.partAt(text, offset);
  return inBulk ? [inBulk] : [...mentions, ...(templates.length ? templateMentions(folder) : [])];
}

/** The token whose text or ID stands at `offset`. */
export function pointedAt(folder: Folder, file: string, offset: number): Pointed | undefined {
  const candidates = candidatesAt(folder, file, offset);
  // The quotes count as part of the token, and of two tokens that touch, the later one wins.
  const on = (span: Span | undefined, margin: number) =>
    span !== undefined && span.start - margin <= offset && offset <= span.end;
  const mention = candidates.findLast(
    (other) => other.file === file && (on(other.nameAt, other.kind === 'template' ? 0 : 1) || on(other.idAt, 0)),
  );
  if (!mention) return undefined;
  if (!hasName(mention)) return { mention, content: bestContent(folder, mention.id), span: mention.idAt };
  return {
    mention,
    content: mention.content,
    span: on(mention.nameAt, 1) ? mention.nameAt : (mention.idAt ?? mention.nameAt),
  };
}
