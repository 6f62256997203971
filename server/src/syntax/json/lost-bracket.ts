import type { Span } from '../../text/span';
import { skipSpace } from '../../text/utf8';
import type { JsonNode, Member } from './nodes';

/** The indentation of the line that holds an offset, and whether the offset is that line's first mark. */
function lineAt(bytes: Uint8Array, offset: number): { indent: number; isFirst: boolean } {
  const start = bytes.lastIndexOf(0x0a, offset) + 1;
  const first = skipSpace(bytes, start);
  return { indent: first - start, isFirst: first === offset };
}

/**
 * After a lost closing bracket, the later entries nest one level too deep and the error shows only at the end.
 * Their indentation tells where it was. This gives the last entry that belongs inside.
 */
export function lostBracketIn(bytes: Uint8Array, node: JsonNode): { closer: string; after: Span } | undefined {
  if (node.type !== 'object' && node.type !== 'array') return undefined;
  const entries: (Member | JsonNode)[] = node.type === 'object' ? node.members : node.items;
  const isIndented = entries[0] !== undefined && bytes.subarray(node.start, entries[0].start).includes(0x0a);
  if (!isIndented) return undefined;
  const own = lineAt(bytes, node.start).indent;
  for (const [index, entry] of entries.entries()) {
    const { indent, isFirst } = lineAt(bytes, entry.start);
    const previous = entries[index - 1];
    if (isFirst && indent <= own)
      return (
        previous && {
          closer: node.type === 'object' ? '}' : ']',
          after: { start: previous.end - 1, end: previous.end },
        }
      );
    const inner = lostBracketIn(bytes, 'key' in entry ? entry.value : entry);
    if (inner) return inner;
  }
  return undefined;
}
