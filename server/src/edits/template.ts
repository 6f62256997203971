import { diffWordsWithSpace } from 'diff';
import { templateFor } from '../analysis/chat/chat';
import type { Folder } from '../folder/folder';
import { FILE } from '../formats/file-kinds';
import type { Template } from '../formats/template';
import { TextFile } from '../formats/text-file';
import { lastOf } from '../text/collections';
import { type Edit, replace, type Splice } from '../text/span';
import { TextBuffer } from '../text/text-buffer';
import { list } from '../text/wording';
import { type Plan, Refusal } from './plan';
import { escapeLike } from './spelling';

/** Splices of a template's source, as edits of its file. */
export const editsIn = (folder: Folder, template: Template, splices: Splice[]): Edit[] =>
  splices.map((splice) =>
    replace(
      template.placeOf(splice),
      template.isFile ? splice.text : escapeLike(folder.textOf(template.at.file), splice.text),
    ),
  );

export function splicesBetween(old: string, now: string): Splice[] {
  const splices: Splice[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffWordsWithSpace(old, now)) {
    const start = offset;
    if (!added) offset += value.length;
    if (!added && !removed) continue;
    if (splices.at(-1)?.end !== start) splices.push({ start, end: start, text: '' });
    Object.assign(lastOf(splices), added ? { text: lastOf(splices).text + value } : { end: offset });
  }
  return splices;
}

/** Gives a template a source that is much like its own, by changing only what differs. */
export const rewrite = (folder: Folder, template: Template, source: string): Edit[] =>
  editsIn(folder, template, splicesBetween(template.source, source));

export function overwrite(folder: Folder, { at, isFile }: Template, source: string): Edit {
  const text = folder.textOf(at.file);
  const lines = source.split(/\r?\n/);
  return replace(at, isFile ? lines.join(text.lineBreak) : escapeLike(text, lines.join('\n')));
}

/** The template in a file's text: all of it, or the `chat_template` of a JSON file. */
function templateIn(text: string): string {
  const { facts } = new TextFile(FILE.processorTemplate, TextBuffer.from(text));
  const root = facts.whole ? facts.root : undefined;
  if (root?.type === 'string') return root.value;
  if (root?.type !== 'object') return text;
  const template = facts.templates.find(({ name }) => name === 'default');
  if (!template) throw new Refusal('This is a JSON file without a default chat_template.');
  return template.source;
}

/** Replaces every copy of the default template. Where the loader would find none, chat_template.jinja is created. */
export function setTemplate(folder: Folder, text: string): Plan {
  const source = templateIn(text);
  const copies = folder.templates.filter(({ name }) => name === 'default');
  const edits = copies.filter((copy) => copy.source !== source).map((copy) => overwrite(folder, copy, source));
  if (!templateFor(folder)) edits.push({ file: FILE.template, start: 0, end: 0, text: source });
  return {
    edits,
    notes: [
      edits.length
        ? `The template is now in ${list(edits.map(({ file }) => file))}.`
        : 'The folder has this template already.',
    ],
  };
}
