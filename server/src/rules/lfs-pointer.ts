import { place } from '../text/span';
import { checkedFiles, consequence } from './reporting';
import type { Rule } from './rule';

export const lfsPointer: Rule = {
  name: 'lfs-pointer',
  severity: 'error',
  when: 'A Git LFS pointer stands in place of the file.',
  quiet: 'It is a vocabulary file that no target reads.',
  check: (folder) =>
    checkedFiles(folder).flatMap((file) => {
      const { obstacle } = file.facts;
      if (obstacle?.cause !== 'lfs-pointer') return [];
      const message = `This is a Git LFS pointer, not the file itself, so ${consequence(folder, file)}. Run "git lfs pull".`;
      return [{ at: place(file.name, obstacle.at), message }];
    }),
};
