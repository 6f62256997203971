// Field numbers of sentencepiece_model.proto.
import { RowKind, Rows } from '../../syntax/json/rows';
import { StringPool } from '../../syntax/json/string-pool';
import { fieldsIn, NotProtobuf } from '../../syntax/protobuf/fields';
import { once } from '../../text/collections';
import type { Span } from '../../text/span';
import { decode } from '../../text/utf8';
import { LARGEST_FILE, type Facts, type Trainer } from '../facts';
import type { BinaryFormat } from '../format';
import { Vocabulary } from '../vocabulary';

const [PIECES, TRAINER_SPEC, NORMALIZER_SPEC] = [1, 2, 3];
const [PIECE_TEXT, PIECE_SCORE, PIECE_TYPE] = [1, 2, 3];
const [MODEL_TYPE, CHARSMAP] = [3, 2];
const NORMAL = 1;
const ROLE_FIELDS = {
  unk: { id: 40, piece: 45, usual: '<unk>' },
  bos: { id: 41, piece: 46, usual: '<s>' },
  eos: { id: 42, piece: 47, usual: '</s>' },
};
const BPE = 2;

export const sentencePieceFormat: BinaryFormat = {
  name: 'tokenizer.model',
  alsoNamed: ['spiece.model', 'spm.model', 'sentencepiece.model', 'sentencepiece.bpe.model'],
  content: 'binary',
  isBulk: true,
  shownOn: { file: 'tokenizer_config.json', key: 'tokenizer_class' },
  read({ file, bytes, facts }) {
    if (bytes.size > LARGEST_FILE) {
      Object.assign(facts, {
        whole: false,
        fileProblem: { cause: 'too-large', at: { start: 0, end: 0 }, size: bytes.size },
      });
      return;
    }
    try {
      Object.assign(facts, readModel(file, bytes.read({ start: 0, end: bytes.size })));
    } catch (error) {
      // A `.model` file may be something else, such as tiktoken's ranks. It then gives no vocabulary.
      if (!(error instanceof NotProtobuf)) throw error;
    }
  },
};

function readModel(file: string, bytes: Uint8Array): Pick<Facts, 'trainer' | 'vocabulary' | 'fieldAt'> {
  const whole = { start: 0, end: bytes.length };
  const rows = new Rows('scores', new StringPool());
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [scores, types]: [number[], number[]] = [[], []];
  const specs = new Map<number, Span>();
  for (const field of fieldsIn(bytes, whole)) {
    if (!field.isDelimited) return {};
    if (field.number !== PIECES) {
      specs.set(field.number, field);
      continue;
    }
    let [score, type] = [0, NORMAL];
    for (const { number, start, end, integer } of fieldsIn(bytes, field)) {
      if (number === PIECE_TEXT) rows.push(start, end, RowKind.Plain, rows.pool.intern(bytes, start, end), 0, 0);
      if (number === PIECE_SCORE && end - start === 4) score = view.getFloat32(start, true);
      if (number === PIECE_TYPE) type = integer ?? NORMAL;
    }
    scores.push(score);
    types.push(type);
  }
  if (!specs.has(TRAINER_SPEC) || rows.count === 0) return {};
  const table = [...fieldsIn(bytes, specs.get(NORMALIZER_SPEC) ?? { start: 0, end: 0 })].find(
    ({ number }) => number === CHARSMAP,
  );
  const charsmap = once(
    () =>
      (table &&
        btoa(Array.from(bytes.subarray(table.start, table.end), (byte) => String.fromCharCode(byte)).join(''))) ||
      undefined,
  );
  const trainer = { ...readTrainer(bytes, specs.get(TRAINER_SPEC)!), scores, types, charsmap };
  const vocabulary = new Vocabulary(file, 'sentencepiece', rows, whole, (row) => {
    const text = { start: rows.from(row), end: rows.next(row) };
    return { nameAt: text, entry: text };
  });
  return { trainer, vocabulary, fieldAt: (offset) => `piece ${vocabulary.rowAt(offset)}` };
}

function readTrainer(bytes: Uint8Array, spec: Span): Pick<Trainer, 'isBpe' | 'roles'> {
  const fields = new Map([...fieldsIn(bytes, spec)].map((field) => [field.number, field]));
  const textOf = (field: Span | undefined) => field && decode(bytes, field.start, field.end);
  const present = Object.entries(ROLE_FIELDS).filter(([, { id }]) => (fields.get(id)?.integer ?? 0) >= 0);
  return {
    isBpe: fields.get(MODEL_TYPE)?.integer === BPE,
    roles: Object.fromEntries(present.map(([role, { piece, usual }]) => [role, textOf(fields.get(piece)) || usual])),
  };
}
