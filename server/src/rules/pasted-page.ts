import { formMended } from '../edits/plan';
import { place } from '../text/span';
import { checkedFiles, consequence } from './reporting';
import type { Report, Rule } from './rule';

export const pastedPage: Rule = {
  name: 'pasted-page',
  severity: 'error',
  when: "The file is a saved HTML page, or JSON that was copied with a code viewer's header, its gutter marks or a Markdown fence.",
  fixes: 'Safe: keep only the JSON, where all of it is there.',
  check: (folder) =>
    checkedFiles(folder).flatMap((file): Report[] => {
      const { obstacle } = file.facts;
      if (obstacle?.cause !== 'html' && obstacle?.cause !== 'pasted') return [];
      const json = obstacle.cause === 'pasted' ? obstacle.json : undefined;
      const problem =
        obstacle.cause === 'html'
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
                plan: () => formMended([{ file: file.name, start: 0, end: file.text.bytes.length, text: json }]),
              },
            ];
      return [
        { at: place(file.name, obstacle.at), message: `${problem}, so ${consequence(folder, file)}. ${remedy}`, fixes },
      ];
    }),
};
