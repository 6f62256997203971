import { templateFor } from '../analysis/chat/chat';
import type { Folder } from '../folder/folder';
import { FILE } from '../formats/file-kinds';
import type { Template } from '../formats/template';
import { replace, type Edit } from '../text/span';
import { list } from '../text/wording';
import type { Plan } from './plan';
import { escapeLike } from './spelling';

export function overwrite(folder: Folder, { at, isFile }: Template, source: string): Edit {
  const text = folder.textOf(at.file);
  const lines = source.split(/\r?\n/);
  return replace(at, isFile ? lines.join(text.lineBreak) : escapeLike(text, lines.join('\n')));
}

/** Replaces every copy of the default template. Where the loader would find none, chat_template.jinja is created. */
export function setTemplate(folder: Folder, source: string): Plan {
  const copies = folder.templates.filter(({ name }) => name === 'default');
  const edits = copies.filter((copy) => copy.source !== source).map((copy) => overwrite(folder, copy, source));
  if (!templateFor(folder)) edits.push({ file: FILE.template, start: 0, end: 0, text: source });
  return {
    edits,
    notes: [
      edits.length
        ? `Wrote the template to ${list(edits.map(({ file }) => file))}.`
        : 'The folder has this template already.',
    ],
  };
}
