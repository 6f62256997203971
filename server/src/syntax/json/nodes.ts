import { firstReaching } from '../../text/collections';
import { type Span, touches } from '../../text/span';
import type { Entries } from './entries';

interface Container extends Span {
  /** Closed, with no problem inside: the next parse may take it over. */
  sound: boolean;
}

export interface JsonObject extends Container {
  type: 'object';
  members: Member[];
}

export interface JsonArray extends Container {
  type: 'array';
  items: JsonNode[];
}

/** A bulk table, held as numbers and never as nodes. */
export interface JsonTable extends Container {
  type: 'table';
  entries: Entries;
}

export interface JsonString extends Span {
  type: 'string';
  value: string;
}

export interface JsonNumber extends Span {
  type: 'number';
  value: number;
  /** Written with no fraction or exponent: both loaders take `100.0` for a float. */
  integer: boolean;
}

export interface JsonBoolean extends Span {
  type: 'boolean';
  value: boolean;
}

export interface JsonNull extends Span {
  type: 'null';
}

/** Where a value is missing or is no JSON. The parser has reported it. */
export interface JsonHole extends Span {
  type: 'hole';
}

export interface Member extends Span {
  key: JsonString;
  value: JsonNode;
}

export type JsonNode = JsonObject | JsonArray | JsonTable | JsonString | JsonNumber | JsonBoolean | JsonNull | JsonHole;

type Maybe = JsonNode | undefined;

export const membersOf = (node: Maybe): Member[] => (node?.type === 'object' ? node.members : []);

export const itemsOf = (node: Maybe): JsonNode[] => (node?.type === 'array' ? node.items : []);

/** Of a repeated key the last counts, as in both loaders. */
export const memberOf = (node: Maybe, key: string): Member | undefined =>
  membersOf(node).findLast((member) => member.key.value === key);

export const get = (node: Maybe, key: string): Maybe => memberOf(node, key)?.value;

export const stringOf = (node: Maybe): string | undefined => (node?.type === 'string' ? node.value : undefined);

export const booleanOf = (node: Maybe): boolean | undefined => (node?.type === 'boolean' ? node.value : undefined);

export const integerOf = (node: Maybe): number | undefined =>
  node?.type === 'number' && node.integer ? node.value : undefined;

/** IDs have 32 bits. The Rust library reads `-0` as a float, which is no ID. */
export const isId = (id: number): boolean => id >= 0 && id < 2 ** 32 && !Object.is(id, -0);

/** Present and not null. */
export const isSet = (node: Maybe): node is JsonNode => node !== undefined && node.type !== 'null';

/** The text between the quotes. */
export const inside = ({ start, end }: Span): Span => ({ start: start + 1, end: Math.max(start + 1, end - 1) });

/** A plain value with sorted keys, for comparing. Bulk tables come out as null. */
export function plain(node: Maybe): unknown {
  if (node?.type === 'array') return node.items.map(plain);
  if (node?.type !== 'object') return node && 'value' in node ? node.value : null;
  const sorted = node.members.toSorted((a, b) => Number(a.key.value > b.key.value) - Number(a.key.value < b.key.value));
  return Object.fromEntries(sorted.map(({ key, value }) => [key.value, plain(value)]));
}

function spanAt<T extends Span>(ordered: readonly T[], offset: number): T | undefined {
  const found = ordered[firstReaching(ordered, (span) => span.end >= offset)];
  return found && touches(found, offset) ? found : undefined;
}

export interface Cursor {
  /** The keys from the root down to the cursor, with `*` for an array's item. */
  path: string[];
  /** The innermost object or array around the cursor. */
  parent: Maybe;
  /** The key or value under the cursor. */
  node: Maybe;
  onKey: boolean;
}

export function cursorAt(root: Maybe, offset: number): Cursor {
  const cursor: Cursor = { path: [], parent: undefined, node: root, onKey: false };
  for (let node = root; node && (node.type === 'object' || node.type === 'array'); node = cursor.node) {
    if (offset <= node.start || (node.sound && offset >= node.end)) break;
    cursor.parent = node;
    if (node.type === 'array') {
      cursor.path.push('*');
      cursor.node = spanAt(node.items, offset);
      continue;
    }
    const member = spanAt(node.members, offset);
    cursor.onKey = !member || offset <= member.key.end;
    cursor.node = cursor.onKey ? member?.key : member?.value;
    cursor.path.push(member?.key.value ?? '');
  }
  return cursor;
}
