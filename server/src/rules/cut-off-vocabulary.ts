import { type CutOff, cutOffOf } from '../analysis/tokens/cut-off';
import { FILE } from '../formats/file-kinds';
import { count, quote } from '../text/wording';
import type { Rule } from './rule';

export const cutOffVocabulary: Rule = {
  name: 'cut-off-vocabulary',
  severity: 'error',
  when: '`vocab.txt`, `vocab.json` or `merges.txt` is empty. It is a warning when one stops early, as entries that no merge builds show; and when the model has far more trained rows than there are tokens, as beside a vocabulary that was pruned.',
  quiet: "The embedding is only padded; a few entries are unbuilt, as RoBERTa's `madeupword0000` is.",
  check(folder) {
    const cutOff = cutOffOf(folder);
    if (!cutOff) return [];
    const at = { file: cutOff.file, start: 0, end: 0 };
    return [{ at, severity: cutOff.sign === 'empty' ? 'error' : 'warning', message: describe(cutOff) }];
  },
};

function describe(cutOff: CutOff): string {
  const { file } = cutOff;
  const again = 'Download or copy the file again.';
  switch (cutOff.sign) {
    case 'empty':
      return `${file} is empty, so ${file === FILE.merges ? 'every text is split into single characters' : 'no word is known'}. ${again}`;
    case 'unbuilt':
      return `${file} seems cut off: no merge builds ${count(cutOff.count, 'token')} of the vocabulary, such as ${quote(cutOff.example)}, so texts get other IDs than in training. ${again}`;
    case 'rows':
      return `The tokenizer has ${cutOff.tokens} tokens, but the model has ${cutOff.rows} embedding rows. If ${file} was cut off, or pruned without the embedding, texts get other IDs than in training. Use the file that the model was trained with, or prune the embedding in the same way.`;
  }
}
