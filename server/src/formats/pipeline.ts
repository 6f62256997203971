import { booleanOf, get, integerOf, isSet, itemsOf, memberOf, membersOf, stringOf } from '../json/nodes';
import type { JsonNode, JsonObject, Member } from '../json/nodes';
import type { Mention, NameMention } from './facts';
import { nameMention, type Reading } from './reading';

/** The steps of tokenizer.json around the model. */
export interface Pipeline {
  /** As written; absent in old files. */
  modelType: string | undefined;
  byteLevel: boolean;
  byteFallback: boolean;
  /** The pre-tokenizer's patterns and step names, comparable with those in model/classes.json. */
  splitting: string[];
  /** Applies the normalizer as far as we know its steps, so a change that it makes is certain. */
  normalize: (text: string) => string;
  /** The tokens that the post-processor puts around one text. */
  before: NameMention[];
  after: NameMention[];
  /** Used by the post-processor's template, but missing from its `special_tokens`. */
  undeclared: NameMention[];
  hasPostProcessor: boolean;
  /** `truncation` and `padding`, where they are not null. */
  saved: Member[];
}

const typeOf = (step: JsonNode | undefined): string | undefined => stringOf(get(step, 'type'));

export const stepsOf = (node: JsonNode | undefined, listKey: string): JsonNode[] =>
  typeOf(node) === 'Sequence'
    ? itemsOf(get(node, listKey)).flatMap((step) => stepsOf(step, listKey))
    : isSet(node)
      ? [node]
      : [];

export function readPipeline(reading: Reading, root: JsonObject): Pipeline {
  const splitting = stepsOf(get(root, 'pre_tokenizer'), 'pretokenizers').flatMap(signature);
  const normalizers = stepsOf(get(root, 'normalizer'), 'normalizers');
  const model = get(root, 'model');
  const pipeline: Pipeline = {
    modelType: typeOf(model),
    byteLevel: splitting.includes('ByteLevel') || normalizers.some((step) => typeOf(step) === 'ByteLevel'),
    byteFallback: booleanOf(get(model, 'byte_fallback')) ?? false,
    splitting,
    normalize: (text) => normalizers.reduce(normalizeStep, text),
    before: [],
    after: [],
    undeclared: [],
    hasPostProcessor: isSet(get(root, 'post_processor')),
    saved: ['truncation', 'padding']
      .flatMap((key) => memberOf(root, key) ?? [])
      .filter(({ value }) => value.type === 'object'),
  };
  for (const step of stepsOf(get(root, 'post_processor'), 'processors')) readPostProcessor(reading, step, pipeline);
  const padding = get(root, 'padding');
  mention(reading, 'padding', get(padding, 'pad_token'), get(padding, 'pad_id'));
  return pipeline;
}

function signature(step: JsonNode): string[] {
  const type = typeOf(step) ?? '';
  if (type === 'Split') return membersOf(get(step, 'pattern')).map(({ value }) => stringOf(value) ?? '');
  return type === 'ByteLevel' && booleanOf(get(step, 'use_regex')) !== false ? [type, 'GPT-2 words'] : [type];
}

function normalizeStep(text: string, step: JsonNode): string {
  const type = typeOf(step);
  if (type === 'Prepend') return (stringOf(get(step, 'prepend')) ?? '') + text;
  if (type === 'NFC' || type === 'NFD' || type === 'NFKC' || type === 'NFKD') return text.normalize(type);
  if (type === 'Lowercase' || (type === 'BertNormalizer' && booleanOf(get(step, 'lowercase'))))
    return text.toLowerCase();
  const replaced = type === 'Replace' && stringOf(get(get(step, 'pattern'), 'String'));
  return replaced ? text.split(replaced).join(stringOf(get(step, 'content')) ?? '') : text;
}

function mention({ file, facts }: Reading, kind: Mention['kind'], name?: JsonNode, idNode?: JsonNode): NameMention[] {
  if (name?.type !== 'string') return [];
  const id = integerOf(idNode);
  const key = kind === 'padding' ? kind : 'post_processor';
  const found = { ...nameMention(file, kind, key, name), ...(id === undefined ? {} : { id, idAt: idNode }) };
  facts.mentions.push(found);
  return [found];
}

function readPostProcessor(reading: Reading, step: JsonNode, pipeline: Pipeline): void {
  const read = (name?: JsonNode, id?: JsonNode) => mention(reading, 'post-processor', name, id);
  for (const [key, side] of [
    ['cls', pipeline.before],
    ['sep', pipeline.after],
  ] as const) {
    const [name, id] = itemsOf(get(step, key));
    side.push(...read(name, id));
  }

  // A template names entries of `special_tokens`, and each of those lists the tokens that it stands for.
  const entries = new Map<string, NameMention[]>();
  for (const { key, value } of membersOf(get(step, 'special_tokens'))) {
    const ids = itemsOf(get(value, 'ids'));
    read(key);
    read(get(value, 'id'));
    entries.set(
      key.value,
      itemsOf(get(value, 'tokens')).flatMap((token, index) => read(token, ids[index])),
    );
  }
  for (const template of ['single', 'pair']) {
    let side = pipeline.before;
    for (const piece of itemsOf(get(step, template))) {
      if (get(piece, 'Sequence')) side = pipeline.after;
      for (const used of read(get(get(piece, 'SpecialToken'), 'id'))) {
        const tokens = entries.get(used.content);
        if (!tokens) pipeline.undeclared.push(used);
        else if (template === 'single') for (const token of tokens) side.push(token);
      }
    }
  }
}
