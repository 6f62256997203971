import type { Rule } from './rule';

/** It shows only across folders, so `workspace/survey.ts` reports it. */
export const unusedIgnore: Rule = {
  name: 'unused-ignore',
  severity: 'info',
  when: 'An entry of `ignore` in `.tokenizer-lens.json` matches nothing in any folder that it covers.',
  quiet: 'Not all of those folders were checked; one of them has a file that cannot be read; `--target` is given.',
};

export const unusedIgnoreMessage = (folders: number): string =>
  `This entry matches no finding in ${folders > 1 ? `any of the ${folders} folders` : 'the folder'} that it covers, and would hide one that comes later. Remove it.`;
