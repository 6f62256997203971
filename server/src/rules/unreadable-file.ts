import { place } from '../text/span';
import type { Rule } from './rule';
import { checkedFiles } from './support/reporting';

export const unreadableFile: Rule = {
  name: 'unreadable-file',
  severity: 'error',
  when: 'The file is there but cannot be opened: no permission, a symbolic link that loops or leads nowhere, or a folder of that name. Rules that need it stay quiet.',
  check: (folder) =>
    checkedFiles(folder).flatMap(({ name, facts: { fileProblem } }) =>
      fileProblem?.cause === 'unopened'
        ? [
            {
              at: place(name, fileProblem.at),
              message: `${name} cannot be read: ${fileProblem.reason}.`,
              stack: fileProblem.stack,
            },
          ]
        : [],
    ),
};
