import type { Folder } from '../folder/folder';
import type { Template } from '../formats/template';
import { JINJA_HAS } from '../syntax/jinja/compile-errors';
import type { Completion } from './completion-item';
import { givenVariables } from './template-hover';

const MESSAGE_FIELDS = ['role', 'content', 'tool_calls', 'reasoning_content', 'name', 'tool_call_id'];
const LOOP_FIELDS = ['first', 'last', 'index', 'index0', 'length', 'revindex', 'previtem', 'nextitem'];
const TAGS = 'if elif else endif for endfor set endset macro endmacro generation endgeneration break continue'.split(
  ' ',
);

/** The names that can stand at an offset inside a tag. Nothing outside tags, or in a string. */
export function namesInTemplate(folder: Folder, template: Template, offset: number): Completion[] | undefined {
  const { tokens, error, source } = template;
  const before = tokens.filter((token) => template.spanOf(token).start < offset);
  const last = before.at(-1);
  const isInTag = before.findLast(({ kind }) => ['open', 'close', 'text', 'comment'].includes(kind))?.kind === 'open';
  const isInString =
    (last?.kind === 'string' && offset < template.spanOf(last).end) ||
    (error &&
      last === tokens.at(-1) &&
      /['"]/.test(source.charAt(error.span.start)) &&
      template.spanOf(error.span).start < offset);
  if (!last || !isInTag || isInString) return undefined;

  const isTyping = last.kind === 'name' && offset <= template.spanOf(last).end;
  const [previous, earlier] = before.slice(0, isTyping ? -1 : undefined).reverse();
  const span = isTyping ? template.spanOf(last) : { start: offset, end: offset };
  const offer = (names: Iterable<string>, docs?: Map<string, string>) =>
    [...new Set(names)].map((name): Completion => ({
      label: name,
      kind: 'value',
      text: name,
      span,
      documentation: docs?.get(name),
    }));

  if (previous?.text.startsWith('{%')) return offer(TAGS);
  if (previous?.text === '|') return offer(JINJA_HAS.filter);
  if (previous?.text === 'is' || (previous?.text === 'not' && earlier?.text === 'is'))
    return offer([...JINJA_HAS.test].filter((name) => /^\w/.test(name)));
  if (previous?.text === '.') return offer(earlier?.text === 'loop' ? LOOP_FIELDS : MESSAGE_FIELDS);
  // The tokens are at hand even while the template does not parse.
  const set = tokens
    .filter((_, index) => ['set', 'for', 'macro'].includes(tokens[index - 1]?.text ?? ''))
    .map(({ text }) => text);
  const given = givenVariables(folder);
  return offer([...set.filter((name) => /^\w+$/.test(name)), ...given.keys(), 'loop'], given);
}
