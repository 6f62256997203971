import type { GgufHeader, GgufValue } from '../syntax/gguf/header';
import { Entries, EntryKind } from '../syntax/json/entries';
import { StringPool } from '../syntax/json/string-pool';
import type { Span } from '../text/span';
import { decode } from '../text/utf8';
import { PIECE_TYPE } from './sentencepiece/proto';
import { Template } from './template';
import { Vocabulary } from './vocabulary';

// The tokenizer in a GGUF file's header.

const ROLE_KEYS = {
  bos: 'bos',
  eos: 'eos',
  eot: 'eot',
  eom: 'eom',
  unk: 'unknown',
  sep: 'seperator',
  pad: 'padding',
  mask: 'mask',
  fim_pad: 'fim_pad',
  fim_rep: 'fim_rep',
  fim_sep: 'fim_sep',
};
const TEMPLATE_KEY = /^tokenizer\.chat_template(?:\.(\w+))?$/;

export interface GgufTokenizer {
  /** Such as `llama` for SentencePiece, and `gpt2` for byte-level BPE. */
  model: string;
  /** How byte-level BPE splits a text before it merges. */
  preTokenizer: string;
  /** The model's own name. */
  name: string;
  vocabulary: Vocabulary;
  /** The types are SentencePiece's. */
  typeAt: (id: number) => number;
  scoreAt: ((id: number) => number) | undefined;
  /** Each with a space between its parts. */
  merges: () => string[] | undefined;
  roleIds: Map<string, number>;
  addsSpace: boolean | undefined;
  addsBos: boolean | undefined;
  addsEos: boolean | undefined;
  hasMerges: boolean;
  /** Those of the embedding, if this file holds it. */
  rows: number | undefined;
  /** It sums a text up in one vector, and writes none. */
  isEmbedder: boolean;
  templates: Template[];
}

/** `damage` and `unread` end a sentence that begins with the file's name. A projector or an adapter has no tokenizer. */
export interface Gguf {
  damage?: string;
  unread?: string;
  tokenizer?: GgufTokenizer;
  /** Into how many files its model is split. */
  parts?: number;
}

function vocabularyIn(file: string, bytes: Uint8Array, length: number, spanAt: (index: number) => Span): Vocabulary {
  const entries = new Entries('scores', new StringPool(length));
  for (let id = 0; id < length; id++) {
    const { start, end } = spanAt(id);
    entries.push(start, end, EntryKind.Plain, entries.pool.intern(bytes, start, end), 0, 0);
  }
  return new Vocabulary(file, 'lines', entries, { start: 0, end: 0 }, (id) => ({
    nameAt: spanAt(id),
    entry: spanAt(id),
  }));
}

export function readGguf(file: string, header: GgufHeader): Gguf {
  if (!('fields' in header)) return header;
  return { parts: Number(header.fields.get('split.count')) || 1, ...readTokenizer(file, header) };
}

function readTokenizer(file: string, { fields, shapes, bytes }: Extract<GgufHeader, { fields: unknown }>): Gguf {
  const field = (key: string) => fields.get(`tokenizer.ggml.${key}`);
  const [tokens, types, scores, merges] = ['tokens', 'token_type', 'scores', 'merges']
    .map(field)
    .map((value) => (typeof value === 'object' ? value : undefined));
  if (!tokens?.spanAt) return {};
  if ([types, scores].some((list) => list && list.length < tokens.length))
    return { damage: 'has fewer types or scores than tokens' };

  const text = (value: GgufValue | undefined) => (typeof value === 'string' ? value : '');
  const roleIds = Object.entries(ROLE_KEYS).flatMap(([role, key]) => {
    const id = field(`${key}_token_id`);
    return typeof id === 'number' && id >= 0 && id < tokens.length ? [[role, id] as const] : [];
  });
  const templates = [...fields].flatMap(([key, value]) => {
    const match = TEMPLATE_KEY.exec(key);
    return match
      ? new Template(match[1] ?? 'default', text(value), { at: { file, start: 0, end: 0 }, quoting: [] })
      : [];
  });
  const textAt = (span: Span) => decode(bytes, span.start, span.end);
  const flag = (key: string) => (field(key) === undefined ? undefined : field(key) !== 0);
  return {
    tokenizer: {
      model: text(field('model')),
      preTokenizer: text(field('pre')),
      name: text(fields.get('general.name')),
      vocabulary: vocabularyIn(file, bytes, tokens.length, tokens.spanAt),
      typeAt: types?.numberAt ?? (() => PIECE_TYPE.normal),
      scoreAt: scores?.numberAt,
      merges: () => {
        const { spanAt, length = 0 } = merges ?? {};
        return spanAt && Array.from({ length }, (_, index) => textAt(spanAt(index)));
      },
      roleIds: new Map(roleIds),
      addsSpace: flag('add_space_prefix'),
      addsBos: flag('add_bos_token'),
      addsEos: flag('add_eos_token'),
      hasMerges: merges !== undefined,
      rows: shapes.get('token_embd.weight')?.[1],
      isEmbedder: Boolean(fields.get(`${text(fields.get('general.architecture'))}.pooling_type`)),
      templates,
    },
  };
}
