import { formMended } from '../edits/plan';
import { hasMark } from '../model/failures';
import { place } from '../text/span';
import { markLength } from '../text/utf8';
import { checkedFiles, consequence } from './reporting';
import type { Report, Rule } from './rule';

export const encoding: Rule = {
  name: 'encoding',
  severity: 'error',
  when: 'The file begins with a byte-order mark, or is not UTF-8. In a template or `vocab.txt` the mark becomes text, which is a warning.',
  fixes: 'Safe: remove the mark. In a template or `vocab.txt` that is unsafe.',
  check: (folder) =>
    checkedFiles(folder).flatMap((file): Report[] => {
      const { obstacle } = file.facts;
      if (obstacle?.cause === 'utf-16' || obstacle?.cause === 'not-utf8') {
        const problem =
          obstacle.cause === 'utf-16' ? 'This file is saved as UTF-16' : 'This file holds bytes that are not UTF-8';
        return [
          {
            at: place(file.name, obstacle.at),
            message: `${problem}, so ${consequence(folder, file)}. Save it as UTF-8.`,
          },
        ];
      }
      if (obstacle || !hasMark(file)) return [];
      const raises = file.isJson || file.kind === 'merges';
      const effect = raises
        ? consequence(folder, file)
        : `it becomes part of ${file.kind === 'vocabText' ? 'the first token' : 'every prompt'}`;
      const mark = { file: file.name, start: 0, end: markLength(file.text.bytes) };
      const plan = () => formMended([{ ...mark, text: '', dropsMark: file.disk.hiddenMark }]);
      return [
        {
          at: mark,
          severity: raises ? 'error' : 'warning',
          message: `This file begins with a byte-order mark, so ${effect}. Save it as UTF-8 without the mark.`,
          fixes: [{ title: 'Remove the byte-order mark', safe: raises, plan }],
        },
      ];
    }),
};
