import type { JsonObject } from '../../syntax/json/nodes';
import type { JsonFormat } from '../format';
import { type Declaration, speltIn } from '../mention';
import { type Parser, PYTHON } from '../problems';
import { meantInteger, type Reading, wrongType } from '../reading';

/** added_tokens.json: `{"text": id}`. */
function readAddedTokens(reading: Reading, root: JsonObject): void {
  const { file, facts } = reading;
  const entries: Declaration[] = [];
  // Python only sorts by these values, which fails when they are mixed with numbers, here or from tokenizer.json.
  const raisesIn: readonly Parser[] = root.members.some(({ value }) => value.type === 'number')
    ? PYTHON
    : ['python-entries'];
  for (const member of root.members) {
    const { key, value } = member;
    const id = value.type === 'number' ? value.value : meantInteger(value);
    if (value.type !== 'number') {
      facts.valueProblems.push(
        ...wrongType(reading, value, {
          name: 'This ID',
          wanted: 'a whole number',
          raisesIn,
          meant: id,
          idOf: key.value,
        }),
      );
    }
    // Python sorts by NaN or 7.5 too, but no token can have such an ID.
    if (id === undefined || !Number.isSafeInteger(id)) continue;
    entries.push({
      ...speltIn(file, key),
      kind: 'declaration',
      table: 'added',
      id,
      idAt: value,
      entry: member,
    });
  }
  facts.table = {
    kind: 'added',
    file,
    label: file,
    container: root,
    entries,
    complete: entries.length === root.members.length,
  };
  facts.mentions = [...entries];
}

export const addedTokensFormat: JsonFormat = {
  name: 'added_tokens.json',
  content: 'json',
  marksFolder: true,
  keysAreTokens: true,
  hasShape: (members) => members.filter(({ value }) => value.type === 'number').length > members.length / 2,
  read: readAddedTokens,
};
