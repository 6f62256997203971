import type { Folder } from '../folder/folder';
import { fileOfTemplate } from '../formats/file-kinds';
import type { Template } from '../formats/template';
import { loadsOf } from '../loaders/loads';
import { list } from '../text/wording';
import type { Plan } from './plan';
import { removeFrom } from './settings';

const fileFor = ({ name }: Template): string => fileOfTemplate(name);

/** The templates in tokenizer_config.json, if they are the ones in use and each can have a file. */
export function movableTemplates(folder: Folder): Template[] {
  const { templates } = loadsOf(folder).main;
  const canMove = (template: Template) =>
    template.at.file === folder.configName && /^[\w-]+$/.test(template.name) && !template.source.includes('\r');
  return templates.every(canMove) && new Set(templates.map(fileFor)).size === templates.length ? templates : [];
}

export function moveTemplates(folder: Folder): Plan {
  const templates = movableTemplates(folder);
  const root = folder.facts('tokenizerConfig')?.root;
  if (root?.type !== 'object') return { edits: [] };
  const files = templates.map((template) => ({ file: fileFor(template), start: 0, end: 0, text: template.source }));
  return {
    edits: [
      ...removeFrom(
        folder.configName,
        root,
        root.members.filter(({ key }) => key.value === 'chat_template'),
      ),
      ...files,
    ],
    notes: [
      `The template is now in ${list(files.map(({ file }) => file))}.`,
      'transformers reads such files from version 4.47 on.',
    ],
  };
}
