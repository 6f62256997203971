import { NotProtobuf } from '../../syntax/protobuf/fields';
import { decode } from '../../text/utf8';
import type { BinaryFormat } from '../format';
import { PYTHON } from '../problems';
import { valueProblem } from '../reading';
import { readPieces } from '../sentencepiece/read-model';
import { withPieces } from '../sentencepiece/write-model';

/** A `.model` file may be text, such as tiktoken's ranks. It then gives no vocabulary. */
const TEXT = /^[\p{L}\p{N}\p{P}\p{S}][^\0]*$/u;

export const sentencePieceFormat: BinaryFormat = {
  name: 'tokenizer.model',
  alsoNamed: ['spiece.model', 'spm.model', 'sentencepiece.model', 'sentencepiece.bpe.model'],
  content: 'binary',
  isBulk: true,
  shownOn: { file: 'tokenizer_config.json', key: 'tokenizer_class' },
  edit: withPieces,
  read({ file, bytes, facts }) {
    const content = bytes.read({ start: 0, end: bytes.size });
    const damaged = (problem: string, details = {}) =>
      facts.valueProblems.push(
        valueProblem(
          file,
          { start: 0, end: 0 },
          { problem: `${file} ${problem}`, remedy: 'Download or copy it again.', raisesIn: PYTHON, ...details },
        ),
      );
    if (content.length === 0)
      return void damaged('is empty', {
        late: true,
        effect: 'transformers 4 raises, and transformers 5 builds a tokenizer that encodes no text',
      });
    if (TEXT.test(decode(content.subarray(0, 200)))) return;

    try {
      Object.assign(facts, readPieces(file, content));
    } catch (error) {
      if (!(error instanceof NotProtobuf)) throw error;
      damaged('is cut off, or is no SentencePiece model');
    }
  },
};
