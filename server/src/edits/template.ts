import { diffWordsWithSpace } from 'diff';
import { chatContext, templateFor } from '../analysis/chat/chat';
import { Sampler } from '../analysis/chat/sampler';
import { TWO_TURNS } from '../analysis/chat/samples';
import { namesRead } from '../analysis/chat/variables';
import type { Folder } from '../folder/folder';
import { FILE } from '../formats/file-kinds';
import type { Template } from '../formats/template';
import { TextFile } from '../formats/text-file';
import { parseJinja } from '../syntax/jinja/parser';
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
    const text = added ? value : '';
    const last = splices.at(-1);
    if (last?.end === start) Object.assign(last, { end: offset, text: last.text + text });
    else splices.push({ start, end: offset, text });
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

/** Where it fails on our sample, we can only tell whether it reads the messages at all. */
function printsMessages(folder: Folder, source: string): boolean {
  const { body, error } = parseJinja(source);
  if (error) return true;
  const { text, failure } = new Sampler(body, chatContext(folder)).render(TWO_TURNS);
  return failure
    ? namesRead(body).some(({ name }) => name === 'messages')
    : TWO_TURNS.some(({ content }) => content && text.includes(content));
}

/** Replaces every copy of the default template. Where the loader would find none, chat_template.jinja is created. */
export function setTemplate(folder: Folder, text: string): Plan {
  const source = templateIn(text);
  const copies = folder.templates.filter(({ name }) => name === 'default');
  const edits = copies.filter((copy) => copy.source !== source).map((copy) => overwrite(folder, copy, source));
  if (!templateFor(folder)) edits.push({ file: FILE.template, start: 0, end: 0, text: source });
  return {
    edits,
    objection: printsMessages(folder, source)
      ? undefined
      : 'This text prints no message of a chat, so it is no chat template. Choose a file that holds one.',
    notes: [
      edits.length
        ? `The template is now in ${list(edits.map(({ file }) => file))}.`
        : 'The folder has this template already.',
    ],
  };
}
