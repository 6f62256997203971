import { STAND_INS } from '../../analysis/chat/chat';
import { escapeJinja } from '../../edits/spelling';
import { editsIn } from '../../edits/template';
import type { Folder } from '../../folder/folder';
import type { Template } from '../../formats/template';
import type { Statement } from '../../syntax/jinja/tree';
import type { Span, Splice } from '../../text/span';
import type { Fix } from '../rule';

/** A fix that changes a template's source, and every copy of it. */
export const templateFix = (folder: Folder, template: Template, title: string, splices: Splice[]): Fix => ({
  title,
  plan: () => ({
    edits: folder.templates
      .filter(({ source }) => source === template.source)
      .flatMap((copy) => editsIn(folder, copy, splices)),
  }),
});

/** An expression that prints this text. */
export const jinjaString = (text: string): string =>
  [...STAND_INS]
    .reduce((all, [name, standIn]) => all.replaceAll(standIn, `' + ${name} + '`), `'${escapeJinja(text)}'`)
    .replace(/^'' \+ | \+ ''$/g, '');

/** The statement of the template's top level that holds a span. */
export const topStatementAt = ({ body }: Template, span: Span | undefined): Statement | undefined =>
  body.find(({ start, end }) => span && start <= span.start && span.end <= end);
