import { place } from '../text/span';
import type { Rule } from './rule';
import { checkedFiles, consequence } from './support/reporting';

export const lfsPointer: Rule = {
  name: 'lfs-pointer',
  severity: 'error',
  when: 'A Git LFS pointer stands in place of the file.',
  quiet: 'It is a vocabulary file that none of your loaders reads.',
  check: (folder) =>
    checkedFiles(folder).flatMap((file) => {
      const { fileProblem } = file.facts;
      if (fileProblem?.cause !== 'lfs-pointer') return [];
      const message = `This is a Git LFS pointer, not the file itself, so ${consequence(folder, file)}. Run "git lfs pull".`;
      return [{ at: place(file.name, fileProblem.at), message }];
    }),
};
