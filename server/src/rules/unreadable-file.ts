import { place } from '../text/span';
import { checkedFiles } from './reporting';
import type { Rule } from './rule';

export const unreadableFile: Rule = {
  name: 'unreadable-file',
  severity: 'error',
  when: 'The file is there but cannot be opened: no permission, a symbolic link that loops or leads nowhere, or a folder of that name. Rules that need it stay quiet.',
  check: (folder) =>
    checkedFiles(folder).flatMap(({ name, facts: { obstacle } }) =>
      obstacle?.cause === 'unopened'
        ? [{ at: place(name, obstacle.at), message: `${name} cannot be read: ${obstacle.reason}.` }]
        : [],
    ),
};
