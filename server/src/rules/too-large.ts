import { LARGEST_FILE } from '../formats/facts';
import { DEEPEST_NESTING } from '../syntax/json/parser';
import { place } from '../text/span';
import type { Rule } from './rule';
import { checkedFiles } from './support/reporting';

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MB`;

export const tooLarge: Rule = {
  name: 'too-large',
  severity: 'error',
  when: `The file is larger than ${megabytes(LARGEST_FILE)}, or nested deeper than ${DEEPEST_NESTING} levels. It is not checked.`,
  check: (folder) =>
    checkedFiles(folder).flatMap(({ name, facts: { fileProblem } }) => {
      if (fileProblem?.cause !== 'too-large' && fileProblem?.cause !== 'too-deep') return [];
      const problem =
        fileProblem.cause === 'too-large'
          ? `has ${megabytes(fileProblem.size)}, and the limit is ${megabytes(LARGEST_FILE)}`
          : `is nested deeper than ${DEEPEST_NESTING} levels`;
      return [{ at: place(name, fileProblem.at), message: `This file ${problem}, so it is not checked.` }];
    }),
};
