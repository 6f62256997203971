import { chatContext } from '../../analysis/chat/chat';
import { misspeltVariables } from '../../analysis/chat/variables';
import { loadsOf } from '../../loaders/loads';
import type { Rule } from '../rule';
import { moreAt } from '../support/reporting';
import { templateFix } from './template-fix';

export const templateVariable: Rule = {
  name: 'template-variable',
  severity: 'warning',
  when: 'An undefined name is nearly one that transformers passes, as `add_generation_promt` is.',
  quiet: 'Other names, which callers may pass.',
  fixes: 'Write the name that transformers passes.',
  check: (folder) =>
    loadsOf(folder).main.templates.flatMap((template) =>
      misspeltVariables({ body: template.body, context: chatContext(folder) }).map(
        ({ uses: [first, ...others], meant }) => ({
          at: template.placeOf(first),
          message: `Nothing sets ${first.name}, so it is undefined: it prints as nothing, and is false in a condition. Did you mean ${meant}?`,
          related: moreAt(others.map((use) => template.placeOf(use))),
          fixes: [
            templateFix(
              folder,
              template,
              `Write ${meant}`,
              [first, ...others].map(({ start, end }) => ({ start, end, text: meant })),
            ),
          ],
        }),
      ),
    ),
};
