import { hasWeights } from '../../analysis/weights/weight-files';
import type { FileKind } from '../../formats/file-kinds';
import { loadsOf } from '../../loaders/loads';
import type { Rule } from '../rule';
import { classPlace } from '../support/reporting';

export const missingVocabulary: Rule = {
  name: 'missing-vocabulary',
  severity: 'warning',
  when: 'A folder has weights and tokenizer settings, but no file with the vocabulary.',
  quiet: 'There are no weights in the folder; the class is one that needs no file, or is code that we do not model.',
  check(folder) {
    const has = (kind: FileKind) => folder.nameOf(kind) !== undefined;

    const hasFile =
      (['tokenizer', 'sentencePiece', 'vocabText', 'otherVocabulary'] as const).some(has) ||
      (has('vocabJson') && has('merges'));
    if (
      hasFile ||
      !hasWeights(folder) ||
      !folder.facts('tokenizerConfig')?.whole ||
      !loadsOf(folder).main.python.isModelled
    )
      return [];

    const lack = has('vocabJson') ? 'vocab.json lacks its merges.txt' : 'no file with the vocabulary';
    const message = `The folder has weights and tokenizer settings, but ${lack}. transformers 5 then raises, or builds an empty tokenizer without a word. Copy tokenizer.json here from the model that was trained.`;
    return [{ at: classPlace(folder), message }];
  },
};
