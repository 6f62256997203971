import { groupBy, hasItems, neighbours, zip } from '../../text/collections';
import { byStart, type Span, type Splice } from '../../text/span';
import type { TextBuffer } from '../../text/text-buffer';
import { skipSpace, skipSpaceBack } from '../../text/utf8';
import { type JsonArray, type JsonNode, type JsonObject, memberOf } from './nodes';

export const entriesOf = (container: JsonObject | JsonArray): Span[] =>
  container.type === 'object' ? container.members : container.items;

/** The text of a JSON string without its quotes. */
export function escapeJson(text: string, asciiOnly = false): string {
  const escaped = JSON.stringify(text).slice(1, -1);
  // Editors offer to delete raw U+2028 and U+2029.
  const pattern = asciiOnly ? /[\u007f-\uffff]/g : /[\u2028\u2029]/g;
  return escaped.replace(pattern, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** How the entries of one container are laid out, so that new ones look like their neighbours. */
export class Spacing {
  /** The white space before an entry. */
  readonly lead: string;
  readonly colon: string;
  private readonly indentStep: string;

  constructor(text: TextBuffer, container: Span, neighbour: Span | undefined) {
    const { bytes } = text;
    const head = text.slice({ start: 0, end: 4096 });
    const leadOf = (span: Span) => text.slice({ start: skipSpaceBack(bytes, span.start), end: span.start });
    const multiline = /^[^\r\n]*[{[]\s*[\r\n]([ \t]*)/.exec(head);
    this.indentStep = multiline?.[1] ?? '';
    this.colon = /"(\s*:[ \t]*)/.exec(head)?.[1] ?? ': ';
    const lineIndent = /^[ \t]*/.exec(text.slice(text.lineAround(container.start, 512)))?.[0] ?? '';
    const fresh = multiline ? text.lineBreak + lineIndent + this.indentStep : '';
    const lead = neighbour ? leadOf(neighbour).replace(/^\s*?(\r?\n[ \t]*)$/, '$1') : fresh;
    this.lead = lead || (this.colon.endsWith(' ') ? ' ' : '');
  }

  get multiline(): boolean {
    return /[\r\n]/.test(this.lead);
  }

  /** The white space before the container's closing bracket. */
  get closingLead(): string {
    return this.multiline ? this.lead.slice(0, this.lead.length - this.indentStep.length) : '';
  }

  member(key: string, value: unknown): string {
    return `"${escapeJson(key)}"${this.colon}${this.value(value)}`;
  }

  value(value: unknown, lead = this.lead): string {
    if (typeof value === 'string') return `"${escapeJson(value)}"`;
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    const inner = this.multiline ? lead + this.indentStep : lead;
    const isArray = Array.isArray(value);
    const entries = Object.entries(value).map(
      ([key, item]) => (isArray ? '' : `"${escapeJson(key)}"${this.colon}`) + this.value(item, inner),
    );
    const body = entries.join(`,${inner}`);
    const padded = this.multiline && body ? inner + body + lead : body;
    return isArray ? `[${padded}]` : `{${padded}}`;
  }
}

export const spacingOf = (text: TextBuffer, container: JsonObject | JsonArray): Spacing =>
  new Spacing(text, container, entriesOf(container).at(-1));

/** Inserts each entry's text before the entry that now has its index, or at the end. */
export function insertEntries(
  text: TextBuffer,
  container: JsonObject | JsonArray,
  additions: { index: number; text: string }[],
): Splice[] {
  const entries = entriesOf(container);
  const { lead, closingLead, multiline } = spacingOf(text, container);
  return [...groupBy(additions, ({ index }) => Math.min(index, entries.length))].map(([index, group]) => {
    const joined = group.map((addition) => addition.text).join(`,${lead}`);
    const previous = entries[index - 1];
    const following = entries[index];
    if (previous) return { start: previous.end, end: previous.end, text: `,${lead}${joined}` };
    if (following) return { start: following.start, end: following.start, text: `${joined},${lead}` };
    return {
      start: container.start + 1,
      end: container.end - 1,
      text: multiline ? lead + joined + closingLead : joined,
    };
  });
}

export function removeEntries(container: JsonObject | JsonArray, removed: (entry: Span) => boolean): Splice[] {
  const entries = entriesOf(container);
  if (!hasItems(entries)) return [];
  const kept = entries.find((entry) => !removed(entry));
  if (!kept) return [{ start: container.start + 1, end: container.end - 1, text: '' }];
  const leading = kept === entries[0] ? [] : [{ start: entries[0].start, end: kept.start, text: '' }];
  const later = neighbours(entries.slice(entries.indexOf(kept))).flatMap(([previous, entry]) =>
    removed(entry) ? [{ start: previous.end, end: entry.end, text: '' }] : [],
  );
  return [...leading, ...later];
}

/** Removes entries and their commas, where no list of their neighbours is at hand. */
export function removeSpans(text: TextBuffer, entries: Span[]): Splice[] {
  const runs: Span[] = [];
  for (const { start, end } of entries.toSorted(byStart)) {
    const last = runs.at(-1);
    if (last && skipSpace(text.bytes, skipSpace(text.bytes, last.end) + 1) === start) last.end = end;
    else runs.push({ start, end });
  }
  return runs.map((run) => removeRun(text, run));
}

function removeRun({ bytes }: TextBuffer, entry: Span): Splice {
  const following = skipSpace(bytes, entry.end);
  if (bytes[following] === 0x2c) return { start: skipSpaceBack(bytes, entry.start), end: following + 1, text: '' };
  const preceding = skipSpaceBack(bytes, entry.start);
  return { start: bytes[preceding - 1] === 0x2c ? preceding - 1 : preceding, end: entry.end, text: '' };
}

export const replaceValue = ({ start, end }: JsonNode, json: string): Splice => ({ start, end, text: json });

/** Gives each key its value. A missing key is added: in its place if the keys are sorted, else at the end. */
export function setMembers(text: TextBuffer, object: JsonObject, values: Iterable<[string, unknown]>): Splice[] {
  const spacing = spacingOf(text, object);
  const keys = object.members.map(({ key }) => key.value);
  const sorted = keys.length > 2 && neighbours(keys).every(([earlier, later]) => earlier <= later);
  const splices: Splice[] = [];
  const additions = [];
  for (const [key, value] of values) {
    const member = memberOf(object, key);
    const index = sorted ? keys.filter((other) => other < key).length : keys.length;
    if (!member) additions.push({ index, text: spacing.member(key, value) });
    else if (text.slice(member.value) !== spacing.value(value))
      splices.push(replaceValue(member.value, spacing.value(value)));
  }
  return [...splices, ...insertEntries(text, object, additions)];
}

/** Puts the entries in a new order; the commas and white space between them stay. */
export function reorderEntries(text: TextBuffer, slots: Span[], ordered: Span[]): Splice[] {
  return zip(slots, ordered).flatMap(([{ start, end }, entry]) =>
    entry.start === start ? [] : [{ start, end, text: text.slice(entry) }],
  );
}
