import type { GgufHeader, GgufValue } from '../syntax/gguf/header';
import { RowKind, Rows } from '../syntax/json/rows';
import { StringPool } from '../syntax/json/string-pool';
import { present } from '../text/collections';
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
  templates: Template[];
}

/** `damage` and `unread` end a sentence that begins with the file's name. A projector or an adapter has no tokenizer. */
export interface Gguf {
  damage?: string;
  unread?: string;
  tokenizer?: GgufTokenizer;
}

function vocabularyIn(file: string, bytes: Uint8Array, length: number, spanAt: (index: number) => Span): Vocabulary {
  const rows = new Rows('scores', new StringPool(128 * length));
  for (let id = 0; id < length; id++) {
    const { start, end } = spanAt(id);
    rows.push(start, end, RowKind.Plain, rows.pool.intern(bytes, start, end), 0, 0);
  }
  return new Vocabulary(file, 'lines', rows, { start: 0, end: 0 }, (id) => ({ nameAt: spanAt(id), entry: spanAt(id) }));
}

export function readGguf(file: string, header: GgufHeader): Gguf {
  if (!('fields' in header)) return header;
  const { fields, bytes } = header;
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
  const addsSpace = field('add_space_prefix');
  return {
    tokenizer: {
      model: text(field('model')),
      name: text(fields.get('general.name')),
      vocabulary: vocabularyIn(file, bytes, tokens.length, tokens.spanAt),
      typeAt: types?.numberAt ?? (() => PIECE_TYPE.normal),
      scoreAt: scores?.numberAt,
      merges: () =>
        merges?.spanAt && Array.from({ length: merges.length }, (_, index) => textAt(present(merges.spanAt)(index))),
      roleIds: new Map(roleIds),
      addsSpace: addsSpace === undefined ? undefined : addsSpace !== 0,
      templates,
    },
  };
}
