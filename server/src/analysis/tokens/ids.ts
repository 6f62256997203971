import type { Folder } from '../../folder/folder';
import { slotsByContent, slotsById } from '../../folder/slots';
import type { Vocabulary } from '../../formats/vocabulary';
import { loadsOf } from '../../loaders/loads';
import { isDefined } from '../../text/collections';

/** The base vocabulary: tokenizer.json's, or else the one that a target's class reads. */
export function vocabularyOf(folder: Folder): Vocabulary | undefined {
  return folder.facts('tokenizer')?.vocabulary ?? loadsOf(folder).targeted.find((load) => load.vocabulary)?.vocabulary;
}

/** For looking tokens up: where no target's class is known to read a vocabulary, the one that lies there. */
export const anyVocabulary = (folder: Folder): Vocabulary | undefined =>
  vocabularyOf(folder) ?? folder.facts('vocabJson')?.vocabulary ?? folder.facts('vocabText')?.vocabulary;

/** Whether or not we can read it. */
export const vocabularyFileOf = (folder: Folder): string | undefined =>
  (['tokenizer', 'vocabJson', 'vocabText', 'sentencePiece', 'otherVocabulary'] as const)
    .map((kind) => folder.nameOf(kind))
    .find(isDefined);

export const writtenId = (folder: Folder, content: string): number | undefined =>
  slotsByContent(folder).get(content)?.[0]?.id ?? vocabularyOf(folder)?.idOf(content);

/** The ID that a token loads at; where that is unknown, the written one. */
export function bestId(folder: Folder, content: string): number | undefined {
  const load = loadsOf(folder).known;
  return load ? load.added.idOf(content) : writtenId(folder, content);
}

export function bestContent(folder: Folder, id: number): string | undefined {
  const load = loadsOf(folder).known;
  return load
    ? load.added.contentOf(id)
    : (slotsById(folder).get(id)?.[0].content ?? vocabularyOf(folder)?.contentOf(id));
}

export const isDefinedToken = (folder: Folder, content: string): boolean =>
  writtenId(folder, content) !== undefined || loadsOf(folder).known?.added.base?.idOf(content) !== undefined;
