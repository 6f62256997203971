import { formMended } from '../edits/plan';
import { place } from '../text/span';
import type { Draft, Rule } from './rule';
import { checkedFiles, consequence } from './support/reporting';

export const pastedPage: Rule = {
  name: 'pasted-page',
  severity: 'error',
  when: "The file is a saved HTML page, or JSON that was copied with a code viewer's header, its gutter marks or a Markdown fence.",
  fixes: 'Safe: keep only the JSON, where all of it is there.',
  check: (folder) =>
    checkedFiles(folder).flatMap((file): Draft[] => {
      const { fileProblem } = file.facts;
      if (fileProblem?.cause !== 'html' && fileProblem?.cause !== 'pasted') return [];
      const json = fileProblem.cause === 'pasted' ? fileProblem.json : undefined;
      const problem =
        fileProblem.cause === 'html'
          ? 'This is a saved web page, not the file'
          : 'This JSON was copied together with the page around it';
      const remedy = json === undefined ? 'Download the raw file.' : 'Keep only the JSON.';
      const fixes =
        json === undefined
          ? []
          : [
              {
                title: 'Keep only the JSON',
                safe: true,
                plan: () =>
                  formMended([{ file: file.name, start: 0, end: folder.textOf(file.name).bytes.length, text: json }]),
              },
            ];
      return [
        {
          at: place(file.name, fileProblem.at),
          message: `${problem}, so ${consequence(folder, file)}. ${remedy}`,
          fixes,
        },
      ];
    }),
};
