import {
  booleanOf,
  get,
  integerOf,
  isSet,
  itemsOf,
  type JsonNode,
  type JsonObject,
  memberOf,
  membersOf,
} from '../../syntax/json/nodes';
import { nameMention, type NameMention } from '../mention';
import type { Reading } from '../reading';
import type { Pipeline } from './pipeline';
import { stepNamed, stepsOf, stepType } from './sections';

export function readPipeline(reading: Reading, root: JsonObject): Pipeline {
  const splitting = stepsOf(root, 'pre_tokenizer').flatMap(patternsOf);
  const normalizers = stepsOf(root, 'normalizer');
  const model = get(root, 'model');
  const pipeline: Pipeline = {
    modelType: stepType(model),
    byteLevel: splitting.includes('ByteLevel') || normalizers.some((step) => stepType(step) === 'ByteLevel'),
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
  for (const step of stepsOf(root, 'post_processor')) readPostProcessor(reading, step, pipeline);
  const padding = get(root, 'padding');
  mention(reading, 'padding', get(padding, 'pad_token'), get(padding, 'pad_id'));
  return pipeline;
}

const patternsOf = (step: JsonNode): string[] =>
  stepNamed('pre_tokenizer', stepType(step))?.splitting?.(step) ?? [stepType(step) ?? ''];

const normalizeStep = (text: string, step: JsonNode): string =>
  stepNamed('normalizer', stepType(step))?.normalize?.(text, step) ?? text;

function mention(
  { file, facts }: Reading,
  kind: 'padding' | 'post-processor',
  name?: JsonNode,
  idNode?: JsonNode,
): NameMention[] {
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
