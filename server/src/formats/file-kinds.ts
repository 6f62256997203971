import { membersOf, type JsonNode } from '../json/nodes';

export const FILE = {
  tokenizer: 'tokenizer.json',
  tokenizerConfig: 'tokenizer_config.json',
  addedTokens: 'added_tokens.json',
  specialTokensMap: 'special_tokens_map.json',
  vocabJson: 'vocab.json',
  merges: 'merges.txt',
  vocabText: 'vocab.txt',
  modelConfig: 'config.json',
  generationConfig: 'generation_config.json',
  template: 'chat_template.jinja',
  processorTemplate: 'chat_template.json',
} as const;

export type FileKind = keyof typeof FILE | 'namedTemplate' | 'sentencePiece';

export const TEMPLATE_FOLDER = 'additional_chat_templates';

/** The files that make a folder ours. The generic names count only beside one of them. */
export const TOKENIZER_KINDS = ['tokenizer', 'tokenizerConfig', 'addedTokens', 'specialTokensMap'] as const;

const KIND_BY_NAME = new Map(Object.entries(FILE).map(([kind, name]) => [name as string, kind as FileKind]));
const SENTENCEPIECE_NAME = /^(tokenizer|spiece|spm|sentencepiece(\.bpe)?)\.model$/;

/** `name` is relative to the folder, with `/` between its parts. */
export function kindOfName(name: string): FileKind | undefined {
  if (name.startsWith(`${TEMPLATE_FOLDER}/`) && name.endsWith('.jinja')) return 'namedTemplate';
  return SENTENCEPIECE_NAME.test(name) ? 'sentencePiece' : KIND_BY_NAME.get(name);
}

export const isTokenizerFile = (name: string): boolean => TOKENIZER_KINDS.some((kind) => FILE[kind] === name);

/** The kind of a JSON file whose name does not tell. */
export function kindOfShape(root: JsonNode | undefined): FileKind | undefined {
  const members = membersOf(root);
  const keys = members.map(({ key }) => key.value);
  const numbers = members.filter(({ value }) => value.type === 'number').length;
  if (keys.includes('model_type') || keys.includes('transformers_version')) return undefined;
  if (numbers > members.length / 2) return 'addedTokens';
  if (
    keys.includes('added_tokens') ||
    members.some(({ key, value }) => key.value === 'model' && value.type === 'object')
  )
    return 'tokenizer';
  if (keys.some((key) => /^(added_tokens_decoder|tokenizer_class|model_max_length|chat_template)$/.test(key))) {
    return 'tokenizerConfig';
  }
  return keys.some((key) => /_token$|_special_tokens$/.test(key)) ? 'specialTokensMap' : undefined;
}
