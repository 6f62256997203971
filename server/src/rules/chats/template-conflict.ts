import { overwrite } from '../../edits/template';
import type { Template } from '../../formats/template';
import { loadsOf } from '../../loaders/loads';
import type { Draft, Rule } from '../rule';

const essence = ({ source }: Template): string => source.replace(/\r\n?/g, '\n').trim();

export const templateConflict: Rule = {
  name: 'template-conflict',
  severity: 'warning',
  when: "Two copies of a template differ. Or templates in `additional_chat_templates` discard the config's, and leave no default.",
  quiet: 'They differ only in line ends or outer white space.',
  fixes: 'Take the winner; take the other.',
  check(folder) {
    const winners = loadsOf(folder).main.templates;
    return folder.templates.flatMap((copy): Draft[] => {
      const winner = winners.findLast(({ name }) => name === copy.name);
      const forProcessors = copy.at.file === folder.nameOf('processorTemplate');
      if (!winner) {
        const message = `Any template file discards the templates of ${copy.at.file}, and no file stands in for this one, so apply_chat_template cannot find it. Move it to a .jinja file.`;
        return forProcessors ? [] : [{ at: copy.head, message }];
      }
      if (essence(winner) === essence(copy)) return [];
      const effect = forProcessors
        ? 'Processors use this copy, and tokenizers the other'
        : `${winner.at.file} wins, and this copy has no effect in transformers`;
      return [
        {
          at: copy.head,
          message: `This chat template differs from the one in ${winner.at.file}. ${effect}. Keep one version.`,
          related: [{ at: winner.head, message: 'Tokenizers use this one.', sameFault: true }],
          fixes: [
            {
              title: `Take the template of ${winner.at.file}`,
              plan: () => ({ edits: [overwrite(folder, copy, winner.source)] }),
            },
            {
              title: `Take the template of ${copy.at.file}`,
              plan: () => ({ edits: [overwrite(folder, winner, copy.source)] }),
            },
          ],
        },
      ];
    });
  },
};
