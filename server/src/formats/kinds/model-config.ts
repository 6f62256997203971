import { get, integerOf, membersOf, type JsonNode, type JsonObject } from '../../syntax/json/nodes';
import type { JsonFormat } from '../format';
import { meantInteger, wrongType, type Reading } from '../reading';

const TOKEN_ID_KEY = /_token_(id|ids|index)$/;

/** The sections of a model's config that speak of the text vocabulary, the one that wins first. */
export const textSections = (root: JsonNode | undefined): JsonObject[] =>
  [root, get(root, 'text_config')].filter((section) => section?.type === 'object');

/** config.json and generation_config.json: the token IDs in them. */
function readModelConfig(reading: Reading, root: JsonObject): void {
  const { file, facts } = reading;
  for (const { key, value } of textSections(root).flatMap(membersOf)) {
    if (!TOKEN_ID_KEY.test(key.value)) continue;
    for (const node of value.type === 'array' ? value.items : [value]) {
      const id = integerOf(node);
      if (id !== undefined)
        facts.mentions.push({ kind: 'config', file, key: key.value, id, idAt: node, quoting: [], entry: node });
    }
  }
  const eos = get(root, 'eos_token_id');
  if (eos?.type === 'string' || (eos?.type === 'number' && !eos.integer)) {
    const wanted = 'an ID or a list of IDs';
    facts.valueProblems.push(
      ...wrongType(reading, eos, { name: 'eos_token_id', wanted, raisesIn: ['v5'], meant: meantInteger(eos) }),
    );
  }
}

export const modelConfigFormat: JsonFormat = { name: 'config.json', content: 'json', read: readModelConfig };

export const generationConfigFormat: JsonFormat = {
  name: 'generation_config.json',
  content: 'json',
  read: readModelConfig,
};
