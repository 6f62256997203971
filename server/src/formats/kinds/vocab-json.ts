import type { TableFormat } from '../format';
import { readVocabularyTable } from '../model-section';

export const vocabJsonFormat: TableFormat = {
  name: 'vocab.json',
  content: 'table',
  isBulk: true,
  read: readVocabularyTable,
};
