import { nextId } from '../analysis/tokens/shifts';
import type { Folder } from '../folder/folder';
import { slotsOf } from '../folder/slots';
import { FLAGS, MARKER_FLAGS, type TokenTable } from '../formats/mention';
import type { Span } from '../text/span';
import { skipSpace, skipSpaceBack } from '../text/utf8';

const ONE_FILE = 'Adds the token to this file only. "Tokenizer Lens: Add Token" adds it to every file.';
const UNKNOWN_ID = 'With no vocabulary in this folder the next ID is unknown: check the one that is filled in.';

/** A snippet for the next entry of a table, to stand in the place of what was typed so far. */
export function newEntry(folder: Folder, table: TokenTable, typed: Span) {
  const text = folder.textOf(table.file);
  const known = nextId(folder);
  const id = known === undefined ? `\${2:${(slotsOf(folder).at(-1)?.id ?? -1) + 1}}` : String(known);
  // In the config a key is an ID, and no start of the token's text.
  const started = text
    .slice(typed)
    .replace(/^"|"$/g, '')
    .replace(table.kind === 'config' ? /^\d+$/ : /^$/, '');
  const name = `"\${1:${started.replace(/[$}\\]/g, '\\$&') || '<|token|>'}}"`;
  const flags = (table.kind === 'config' ? FLAGS.toSorted() : FLAGS).map((flag) => `"${flag}": ${MARKER_FLAGS[flag]}`);
  const object = (fields: string[]) => `{\n\t${[...fields, `"content": ${name}`, ...flags].join(',\n\t')}\n}`;
  const entries = { added: `${name}: ${id}`, config: `"${id}": ${object([])}`, tokenizer: object([`"id": ${id}`]) };

  const previousEnd = skipSpaceBack(text.bytes, typed.start);
  const needsComma = !',{['.includes(String.fromCharCode(text.bytes[previousEnd - 1] ?? 0));
  const touchesPrevious = previousEnd === typed.start;
  const isLast = '}]'.includes(String.fromCharCode(text.bytes[skipSpace(text.bytes, typed.end)] ?? 0x7d));
  const label = known === undefined ? 'New token' : `New token, ID ${known}`;
  return {
    label,
    filter: text.slice(typed) || label,
    text: `${needsComma && touchesPrevious ? ',\n' : ''}${entries[table.kind]}${isLast ? '' : ','}`,
    span: typed,
    alsoWrites: needsComma && !touchesPrevious ? { start: previousEnd, end: previousEnd, text: ',' } : undefined,
    documentation: known === undefined ? `${UNKNOWN_ID} ${ONE_FILE}` : ONE_FILE,
  };
}
