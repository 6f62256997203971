import { type JsonNode, type JsonObject, get, integerOf, isSet, itemsOf, membersOf } from '../../syntax/json/nodes';
import { type FieldType, SCALARS, checkTypes } from '../field-types';
import type { JsonFormat } from '../format';
import { type Reading, meantInteger, wrongType } from '../reading';

const TOKEN_ID_KEY = /_token_(id|ids|index)$/;

/** Deeper in a config, other IDs may be those of another vocabulary, such as an audio codec's. */
export const MEDIA_ID_KEY = /^((image|video|audio)|(image|video|vision)_(start|end)|boi|eoi|boa|eoa)_token_(id|index)$/;

/** The sections of a model's config that speak of the text vocabulary, the one that wins first. */
export const textSections = (root: JsonNode | undefined): JsonObject[] =>
  [root, get(root, 'text_config')].filter((section) => section?.type === 'object');

/** The group of a problem that the config classes of some models let pass. */
export const ID_LIST = 'a list for one ID';

const objectsBelow = (object: JsonObject): JsonObject[] =>
  object.members.flatMap(({ value }) => (value.type === 'object' ? [value, ...objectsBelow(value)] : []));

function readIds({ file, facts }: Reading, sections: JsonObject[], keys = TOKEN_ID_KEY): void {
  for (const { key, value } of sections.flatMap(membersOf)) {
    if (!keys.test(key.value)) continue;
    for (const node of value.type === 'array' ? value.items : [value]) {
      const id = integerOf(node);
      if (id !== undefined)
        facts.mentions.push({ kind: 'config', file, key: key.value, id, idAt: node, quoting: [], entry: node });
    }
  }
}

/** transformers 5 checks the types in config.json even when it loads only the tokenizer. */
function checkIds(reading: Reading, root: JsonObject): void {
  for (const name of ['bos_token_id', 'eos_token_id', 'pad_token_id']) {
    const node = get(root, name);
    const details = {
      name,
      wanted: name === 'eos_token_id' ? 'an ID or a list of IDs' : 'an ID',
      raisesIn: ['python-5'] as const,
    };
    if (node?.type === 'array' && name !== 'eos_token_id') {
      const meant = node.items.length === 1 ? integerOf(node.items[0]) : undefined;
      reading.facts.valueProblems.push(
        ...wrongType(reading, node, { ...details, meant }).map((found) => ({ ...found, group: ID_LIST })),
      );
      continue;
    }
    const wrong = [node, ...itemsOf(node)].find(
      (item) => isSet(item) && item.type !== 'array' && integerOf(item) === undefined,
    );
    if (wrong)
      reading.facts.valueProblems.push(...wrongType(reading, wrong, { ...details, meant: meantInteger(wrong) }));
  }
}

const IN_V5 = ['python-5'] as const;
/** Some models give a list for a size, with one for each layer. */
const SIZE: FieldType = {
  wanted: 'a whole number',
  refuses: ['boolean', 'fraction', 'string', 'object'],
  raisesIn: IN_V5,
};
const ONE_SIZE: FieldType = { ...SIZE, refuses: [...SIZE.refuses, 'list'] };

/** The group of a problem on which every model fails to load, whatever its class and the version. */
export const FATAL_TO_MODEL = 'fatal to the model';
const FOR_ANY_MODEL = { raisesIn: [], group: FATAL_TO_MODEL };

const FIELD_TYPES: Record<string, FieldType> = {
  vocab_size: ONE_SIZE,
  hidden_size: ONE_SIZE,
  intermediate_size: SIZE,
  num_hidden_layers: SIZE,
  num_attention_heads: SIZE,
  max_position_embeddings: SIZE,
  architectures: {
    wanted: "a list of classes' names",
    refuses: ['boolean', 'integer', 'fraction', 'string', 'object'],
    raisesIn: IN_V5,
  },
  tie_word_embeddings: {
    wanted: 'true or false',
    refuses: ['integer', 'fraction', 'string', 'list', 'object'],
    raisesIn: IN_V5,
  },
  model_type: {
    wanted: 'the name of a model, such as "llama"',
    refuses: [...SCALARS, 'list', 'object'],
    ...FOR_ANY_MODEL,
  },
  auto_map: { wanted: 'an object, or remove it', refuses: SCALARS, ...FOR_ANY_MODEL },
};

export const modelConfigFormat: JsonFormat = {
  name: 'config.json',
  content: 'json',
  read(reading, root) {
    const sections = textSections(root);
    readIds(reading, sections);
    readIds(
      reading,
      objectsBelow(root).filter((object) => !sections.includes(object)),
      MEDIA_ID_KEY,
    );
    checkIds(reading, root);
    checkTypes(reading, root, FIELD_TYPES);
  },
};

/** It has no `text_config`. */
export const generationConfigFormat: JsonFormat = {
  name: 'generation_config.json',
  content: 'json',
  read: (reading, root) => readIds(reading, [root]),
};
