import { formMended } from '../edits/plan';
import { TextFile } from '../formats/text-file';
import { place } from '../text/span';
import { bomLength } from '../text/utf8';
import type { Draft, Rule } from './rule';
import { checkedFiles, consequence } from './support/reporting';

export const encoding: Rule = {
  name: 'encoding',
  severity: 'error',
  when: 'The file begins with a byte-order mark, or is not UTF-8. In a template or `vocab.txt` the mark becomes text, which is a warning.',
  fixes: 'Safe: remove the mark. In a template or `vocab.txt` that is unsafe.',
  check: (folder) =>
    checkedFiles(folder).flatMap((file): Draft[] => {
      const { fileProblem } = file.facts;
      if (fileProblem?.cause === 'utf-16' || fileProblem?.cause === 'not-utf8') {
        const problem =
          fileProblem.cause === 'utf-16' ? 'This file is saved as UTF-16' : 'This file holds bytes that are not UTF-8';
        return [
          {
            at: place(file.name, fileProblem.at),
            message: `${problem}, so ${consequence(folder, file)}. Save it as UTF-8.`,
          },
        ];
      }
      if (fileProblem || !(file instanceof TextFile) || !file.hasBom) return [];
      const raises = file.isJson || file.kind === 'merges';
      const effect = raises
        ? consequence(folder, file)
        : `it becomes part of ${file.kind === 'vocabText' ? 'the first token' : 'every prompt'}`;
      const bom = { file: file.name, start: 0, end: bomLength(file.text.bytes) };
      const plan = () => formMended([{ ...bom, text: '', dropsBom: file.disk.hiddenBom }]);
      return [
        {
          at: bom,
          severity: raises ? 'error' : 'warning',
          message: `This file begins with a byte-order mark, so ${effect}. Save it as UTF-8 without the mark.`,
          fixes: [{ title: 'Remove the byte-order mark', safe: raises, plan }],
        },
      ];
    }),
};
