import { LARGEST_FILE } from '../formats/source-file';
import { DEEPEST_NESTING } from '../json/parser';
import { place } from '../text/span';
import { checkedFiles } from './reporting';
import type { Rule } from './rule';

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MB`;

export const tooLarge: Rule = {
  name: 'too-large',
  severity: 'error',
  when: `The file is larger than ${megabytes(LARGEST_FILE)}, or nested deeper than ${DEEPEST_NESTING} levels. It is not checked.`,
  check: (folder) =>
    checkedFiles(folder).flatMap(({ name, facts: { obstacle } }) => {
      if (obstacle?.cause !== 'too-large' && obstacle?.cause !== 'too-deep') return [];
      const problem =
        obstacle.cause === 'too-large'
          ? `has ${megabytes(obstacle.size)}, and the limit is ${megabytes(LARGEST_FILE)}`
          : `is nested deeper than ${DEEPEST_NESTING} levels`;
      return [{ at: place(name, obstacle.at), message: `This file ${problem}, so it is not checked.` }];
    }),
};
