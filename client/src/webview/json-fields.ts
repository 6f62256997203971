// The form holds each value as the JSON that was typed, since parsing it would turn 1.0 into 1.
import { applyEdits, format, parseTree } from 'jsonc-parser';

export type Fields = Map<string, string>;

const childrenOf = (json: string, type: string) => {
  const root = parseTree(json);
  return root?.type === type ? (root.children ?? []) : [];
};

export const fieldsOf = (json = ''): Fields =>
  new Map(
    childrenOf(json, 'object').flatMap(({ children: [key, value] = [] }) =>
      key && value ? [[key.value as string, json.slice(value.offset, value.offset + value.length)]] : [],
    ),
  );

export const jsonItems = (json = ''): string[] =>
  childrenOf(json, 'array').map(({ offset, length }) => json.slice(offset, offset + length));

/** A field that is empty is left out. */
export const objectOf = (fields: Iterable<readonly [string, string]>): string =>
  `{${[...new Map(fields)]
    .filter(([, json]) => json.trim() !== '')
    .map(([key, json]) => `${JSON.stringify(key)}: ${json}`)
    .join(', ')}}`;

export const textIn = (json: string | undefined): string | undefined =>
  json?.startsWith('"') ? (JSON.parse(json) as string) : undefined;

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

export const indented = (json: string): string =>
  applyEdits(json, format(json, undefined, { tabSize: 2, insertSpaces: true }));
