import { loadsOf } from '../../loaders/loads';
import { visible } from '../../text/wording';
import type { Draft, Rule } from '../rule';

export const templateSyntax: Rule = {
  name: 'template-syntax',
  severity: 'error',
  when: "Python's Jinja, as transformers sets it up, would not compile the template. In a copy that no tokenizer reads, it is a warning.",

  check: (folder) =>
    folder.templates.flatMap((template): Draft[] => {
      const { error, at } = template;
      if (!error) return [];
      const isRead =
        loadsOf(folder).main.templates.includes(template) || at.file === folder.nameOf('processorTemplate');
      const effect = isRead
        ? 'The tokenizer loads, but apply_chat_template raises.'
        : 'Another copy of the template wins over this one.';
      return [
        {
          at: template.placeOf(error.span),
          severity: isRead ? 'error' : 'warning',
          message: `${visible(error.message)}. ${effect}`,
        },
      ];
    }),
};
