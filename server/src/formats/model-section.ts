import { get, integerOf, isSet, type JsonObject, type JsonTable, stringOf } from '../syntax/json/nodes';
import { parseEntry } from '../syntax/json/parser';
import { nameMention } from './mention';
import { Merges } from './merges';
import { MODELS } from './pipeline/models';
import type { Parser } from './problems';
import { headOf, meantInteger, type Reading, valueProblem, wrongType } from './reading';
import { Vocabulary } from './vocabulary';

const REQUIRED_FIELDS = new Map(
  Object.entries(MODELS).map(([type, { fields }]) => [
    type,
    Object.entries(fields).flatMap(([key, { required }]) => (required ? key : [])),
  ]),
);
const OUTLINE: readonly Parser[] = ['rust-outline'];

/** The `model` of tokenizer.json: its vocabulary, merges and unknown token. */
export function readModel(reading: Reading, root: JsonObject): void {
  const { file, facts, text } = reading;
  const model = get(root, 'model');
  if (model?.type !== 'object') {
    const remedy = 'Fetch the whole file again.';
    if (model)
      facts.valueProblems.push(
        ...wrongType(reading, model, { name: '"model"', wanted: 'an object', raisesIn: OUTLINE }),
      );
    else if (facts.whole)
      facts.valueProblems.push(
        valueProblem(file, headOf(root), { problem: '"model" is missing', remedy, raisesIn: OUTLINE }),
      );
    return;
  }
  const type = get(model, 'type');
  const required = REQUIRED_FIELDS.get(stringOf(type) ?? '');
  if (type && !required) {
    const meant = [...REQUIRED_FIELDS.keys()].find((name) => name.toLowerCase() === stringOf(type)?.toLowerCase());
    const wanted = 'BPE, WordPiece, WordLevel or Unigram';
    facts.valueProblems.push(...wrongType(reading, type, { name: 'model.type', wanted, raisesIn: OUTLINE, meant }));
  }
  for (const field of facts.whole ? (required ?? ['vocab']).filter((name) => !get(model, name)) : []) {
    // A class that rebuilds the tokenizer empties the two tables before the library sees them.
    const raisesIn: readonly Parser[] = field === 'vocab' || field === 'merges' ? ['rust'] : OUTLINE;
    facts.valueProblems.push(
      valueProblem(file, headOf(model), { problem: `model.${field} is missing`, remedy: 'Add it.', raisesIn }),
    );
  }

  const [vocab, merges, unknown, unknownId] = ['vocab', 'merges', 'unk_token', 'unk_id'].map((key) => get(model, key));
  const listed = stringOf(type) === 'Unigram';
  if (vocab?.type === 'table' && (!required || listed === (vocab.entries.shape === 'scores')))
    readVocabularyTable(reading, vocab);
  else if (vocab) {
    const wanted = listed ? 'a list of [text, score] pairs' : 'an object of texts and IDs';
    facts.valueProblems.push(...wrongType(reading, vocab, { name: 'model.vocab', wanted, raisesIn: ['rust'] }));
  }
  if (stringOf(type) === 'BPE' || !type) {
    if (merges?.type === 'table')
      facts.merges = Merges.ofTable(file, text, merges, stringOf(get(model, 'continuing_subword_prefix')) ?? '');
    else if (merges)
      facts.valueProblems.push(
        ...wrongType(reading, merges, { name: 'model.merges', wanted: 'a list', raisesIn: ['rust'] }),
      );
  }
  if (unknown?.type === 'string') facts.mentions.push(nameMention(file, 'model', 'unk_token', unknown));
  if (listed && isSet(unknownId) && facts.whole && facts.vocabulary) {
    const id = integerOf(unknownId) ?? -1;
    const wanted = `an ID below ${facts.vocabulary.size}`;
    if (id >= 0 && id < facts.vocabulary.size)
      facts.mentions.push({ kind: 'model', file, key: 'unk_id', id, idAt: unknownId, quoting: [], entry: unknownId });
    else
      facts.valueProblems.push(...wrongType(reading, unknownId, { name: 'model.unk_id', wanted, raisesIn: OUTLINE }));
  }
}

/** Only so many malformed entries are looked at; the fix runs again for the rest. */
const MOST_MALFORMED = 1000;

export function readVocabularyTable(reading: Reading, table: JsonTable): void {
  const { file, facts, text } = reading;
  const vocabulary = (facts.vocabulary = Vocabulary.ofTable(file, text, table));
  const raisesIn: readonly Parser[] = ['rust-outline'];
  for (const position of vocabulary.malformed.slice(0, MOST_MALFORMED)) {
    const entry = parseEntry(text.bytes, table, position);
    const found =
      'key' in entry
        ? wrongType(reading, entry.value, {
            name: 'This ID',
            wanted: 'a whole number from 0 up',
            raisesIn,
            meant: meantInteger(entry.value),
          })
        : wrongType(reading, entry, { name: 'This entry', wanted: 'a [text, score] pair', raisesIn });
    facts.valueProblems.push(...found);
  }
}
