// The JSON types on which a loader raises, field by field. `test/conformance/types.test.mjs` holds them to transformers.
import { type JsonNode, type JsonObject, get } from '../syntax/json/nodes';
import type { ValueProblem } from './problems';
import { type Reading, meantInteger, wrongType } from './reading';

type JsonKind = 'null' | 'boolean' | 'integer' | 'fraction' | 'string' | 'list' | 'object';

export interface FieldType extends Pick<ValueProblem, 'late' | 'group' | 'raisesIn'> {
  wanted: string;
  refuses: JsonKind[];
}

export const SCALARS: JsonKind[] = ['null', 'boolean', 'integer', 'fraction'];

function kindOfValue(node: JsonNode): JsonKind | undefined {
  if (node.type === 'number') return node.integer ? 'integer' : 'fraction';
  if (node.type === 'array') return 'list';
  return node.type === 'hole' || node.type === 'table' ? undefined : node.type;
}

export function checkTypes(reading: Reading, root: JsonObject, fields: Record<string, FieldType>): void {
  for (const [name, { wanted, refuses, raisesIn, ...rest }] of Object.entries(fields)) {
    const node = get(root, name);
    if (!node || !refuses.some((kind) => kind === kindOfValue(node))) continue;
    const meant = refuses.includes('integer') ? undefined : meantInteger(node);
    for (const found of wrongType(reading, node, { name, wanted, raisesIn, meant }))
      reading.facts.valueProblems.push({ ...found, ...rest });
  }
}
