import { hasProcessorFile, processorClass } from '../../analysis/processors/processor';
import { movableTemplates, moveTemplates } from '../../edits/move-template';
import { FILE } from '../../formats/file-kinds';
import type { Rule } from '../rule';

export const processorTemplate: Rule = {
  name: 'processor-template',
  severity: 'warning',
  when: 'The folder has a processor, but its chat template is only in `tokenizer_config.json`, where processors do not look.',
  quiet: "The processor is the model's own code.",
  fixes: 'Move the template to `chat_template.jinja`, which both read.',
  check(folder) {
    const name = hasProcessorFile(folder) && processorClass(folder);
    const [template] = folder.templates;
    const hasOwn = folder.nameOf('processorTemplate') ?? folder.setting('processorConfig', 'chat_template');
    if (!name || !template || hasOwn || folder.templates.some(({ at }) => at.file !== folder.configName)) return [];

    return [
      {
        at: template.head,
        message: `The chat template is only in ${folder.configName}, where ${name} does not look, so processor.apply_chat_template raises. Move it to ${FILE.template}.`,
        fixes: movableTemplates(folder).length
          ? [{ title: `Move the template to ${FILE.template}`, plan: () => moveTemplates(folder) }]
          : [],
      },
    ];
  },
};
