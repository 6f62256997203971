import { fieldsFor, SECTIONS, sequenceKey, stepNamed } from '../formats/pipeline/sections';
import { choice, needed, type Step } from '../formats/pipeline/step';
import { type Cursor, cursorAt, type JsonNode } from '../syntax/json/nodes';
import { entryOf, hasItems } from '../text/collections';
import type { Span } from '../text/span';
import { code } from './markdown';

/** The fields of the step, or of the padding or truncation, that the cursor stands in. */
function fieldsAround({ path: [section = '', ...rest], parent }: Cursor): Step['fields'] | undefined {
  const isStep = rest.slice(0, -1).every((key) => key === '*' || key === sequenceKey(section));
  if (rest.length === 0 || !isStep || parent?.type !== 'object') return undefined;
  const steps = entryOf(SECTIONS, section)?.steps;
  const type = steps && { type: choice(needed('choice', `Which ${section} this is.`), ...Object.keys(steps)) };
  return { ...type, ...fieldsFor(section, parent) };
}

/** The keys that may stand at a cursor in tokenizer.json's steps, with what each does. */
export function stepKeys(cursor: Cursor): Record<string, string> | undefined {
  const fields = cursor.path[0] === 'added_tokens' ? undefined : fieldsAround(cursor);
  return fields && Object.fromEntries(Object.entries(fields).map(([key, { doc }]) => [key, doc]));
}

/** The values that may stand at a cursor, as JSON, with what each does. */
export function stepValues(cursor: Cursor): [json: string, doc: string | undefined][] {
  const section = cursor.path[0] ?? '';
  const key = cursor.path.at(-1) ?? '';
  const field = entryOf(fieldsAround(cursor) ?? {}, key);
  const values =
    field?.choices ??
    (field?.type === 'boolean'
      ? [true, false]
      : field?.type === 'pattern'
        ? [{ String: '' }, { Regex: '' }]
        : field?.common === undefined
          ? []
          : [field.common]);
  return [...values, ...(field?.isNullable ? [null] : [])].map((value) => [
    JSON.stringify(value),
    key === 'type' ? stepNamed(section, value)?.doc : undefined,
  ]);
}

/** What the step whose type is under the cursor does. */
export function stepHover(root: JsonNode | undefined, offset: number): { markdown: string; span: Span } | undefined {
  const { path, node, onKey } = cursorAt(root, offset);
  if (onKey || path.at(-1) !== 'type' || node?.type !== 'string' || !hasItems(path)) return undefined;
  const found = stepNamed(path[0], node.value);
  const fields = Object.entries(found?.fields ?? {}).map(([key, { doc }]) => `- \`${key}\`: ${doc}`);
  return found && { markdown: `${code(node.value)}\n\n${found.doc}\n\n${fields.join('\n')}`.trim(), span: node };
}
