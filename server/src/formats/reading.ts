import type { JsonNode, JsonObject } from '../syntax/json/nodes';
import { replaceValue } from '../syntax/json/splices';
import type { Span } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { quote, shorten, visible } from '../text/wording';
import type { Facts } from './facts';
import { type Parser, PYTHON, type Repair, type ValueProblem } from './problems';

/** One file being read: its text, and the facts so far. */
export interface Reading {
  file: string;
  text: TextBuffer;
  facts: Facts;
}

/** A container is pointed at by its opening bracket, so that a finding does not cover the screen. */
export const headOf = (node: JsonNode): Span => ('sound' in node ? { start: node.start, end: node.start + 1 } : node);

export function valueProblem(
  file: string,
  { start, end }: Span,
  details: Omit<ValueProblem, 'file' | 'start' | 'end'>,
): ValueProblem {
  return { file, start, end, ...details };
}

function describe({ text }: Reading, node: JsonNode): string {
  if (node.type === 'string') return `the string ${quote(node.value)}`;
  if (node.type === 'object' || (node.type === 'table' && node.entries.shape === 'ids')) return 'an object';
  return 'sound' in node ? 'a list' : visible(shorten(text.slice(node), 30));
}

interface WantedType {
  name: string;
  wanted: string;
  raisesIn: readonly Parser[];
  meant?: unknown;
  /** The token whose ID the value is. */
  idOf?: string;
}

/** The problem of a value of the wrong type. A hole has none: the syntax error covers it. */
export function wrongType(
  reading: Reading,
  node: JsonNode,
  { name, wanted, raisesIn, meant, idOf }: WantedType,
): ValueProblem[] {
  if (node.type === 'hole') return [];
  const json = JSON.stringify(meant);
  const repair: Repair | undefined =
    meant === undefined
      ? undefined
      : { title: `Write ${shorten(visible(json))}`, safe: true, splices: () => [replaceValue(node, json)] };
  const problem = `${name} is ${describe(reading, node)}`;
  return [
    valueProblem(reading.file, headOf(node), {
      problem,
      remedy: `Write ${wanted}.`,
      raisesIn,
      group: `type of ${name}`,
      repair,
      garbledId: idOf === undefined || 'sound' in node ? undefined : { token: idOf, isKey: false },
    }),
  ];
}

/** The whole number that `"7"` or `7.0` stands for. */
export function meantInteger(node: JsonNode): number | undefined {
  const value =
    node.type === 'number' ? node.value : node.type === 'string' && /^\d+$/.test(node.value) ? Number(node.value) : NaN;
  return Number.isSafeInteger(value) && value >= 0 && value < 2 ** 32 ? Math.abs(value) : undefined;
}

export function noteRepeatedKeys({ facts }: Reading, object: JsonObject): void {
  const last = new Map(object.members.map((member) => [member.key.value, member]));
  if (last.size === object.members.length) return;
  for (const member of object.members) {
    const repeatedBy = last.get(member.key.value);
    if (repeatedBy !== member) facts.keyProblems.push({ object, member, meant: member.key.value, repeatedBy });
  }
}

/** Python reads half of a surrogate pair, but cannot hand it to Rust. */
export function noteHalfCharacters({ file, facts }: Reading): void {
  for (const { content, nameAt } of facts.table?.entries.filter((entry) => !entry.content.isWellFormed()) ?? []) {
    const problem = `${quote(content)} holds half of a surrogate pair`;
    facts.valueProblems.push(
      valueProblem(file, nameAt, {
        problem,
        remedy: 'Write the whole character.',
        raisesIn: PYTHON,
        group: 'surrogate',
      }),
    );
  }
}
