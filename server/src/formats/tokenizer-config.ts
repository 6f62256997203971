import { get, inside, isSet, memberOf, stringOf, type JsonNode, type JsonObject } from '../json/nodes';
import { quote } from '../text/wording';
import { DECODER_KEY, PYTHON, type Declaration } from './facts';
import { defect, IN_JSON, meantInteger, wrongType, type Reading } from './reading';
import { readSpecialSettings } from './special-settings';
import { readTemplateSetting } from './template';
import { readTokenObject } from './token-objects';

/** What Python's `int()` takes. */
const PYTHON_INTEGER = /^\s*[-+]?\d+(_\d+)*\s*$/;

export function readTokenizerConfig(reading: Reading, root: JsonObject): void {
  const decoder = get(root, DECODER_KEY);
  if (decoder) readDecoder(reading, decoder);
  readSpecialSettings(reading, root, false);
  readTemplateSetting(reading, root);
  checkSettings(reading, root);
}

function readDecoder(reading: Reading, decoder: JsonNode): void {
  const { file, facts } = reading;
  if (decoder.type !== 'object') {
    const wanted = 'an object with IDs as its keys';
    facts.defects.push(...wrongType(reading, decoder, { name: DECODER_KEY, wanted, raisesIn: PYTHON }));
    return;
  }
  const entries: Declaration[] = [];
  for (const member of decoder.members) {
    const { key, value } = member;
    if (value.type !== 'object') {
      const [name, wanted] = [`An entry of ${DECODER_KEY}`, 'an object with "content" and the flags'];
      facts.defects.push(...wrongType(reading, value, { name, wanted, raisesIn: PYTHON }));
      continue;
    }
    const { content, flags, defects } = readTokenObject(reading, value, PYTHON);
    for (const found of defects) facts.defects.push(found);
    if (!PYTHON_INTEGER.test(key.value)) {
      const problem = `The key ${quote(key.value)} of ${DECODER_KEY} is no whole number`;
      facts.defects.push(
        defect(file, key, { problem, remedy: "Write the token's ID.", raisesIn: PYTHON, group: 'decoder key' }),
      );
    } else if (content) {
      const id = Number(key.value.replaceAll('_', ''));
      if (!Number.isSafeInteger(id)) continue;
      entries.push({
        kind: 'declaration',
        file,
        key: DECODER_KEY,
        content: content.value,
        nameAt: inside(content),
        id,
        idAt: inside(key),
        quoting: IN_JSON,
        entry: member,
        object: value,
        flags,
      });
    }
  }
  const complete = entries.length === decoder.members.length;
  facts.table = { kind: 'decoder', file, label: DECODER_KEY, container: decoder, entries, complete };
  facts.mentions = [...entries];
}

function checkSettings(reading: Reading, root: JsonObject): void {
  const { defects } = reading.facts;
  for (const name of ['padding_side', 'truncation_side']) {
    const side = get(root, name);
    const spelling = stringOf(side);
    if (!side || spelling === 'left' || spelling === 'right') continue;
    const meant = /^(left|right)$/.exec(spelling?.trim().toLowerCase() ?? '')?.[0];
    defects.push(...wrongType(reading, side, { name, wanted: '"left" or "right"', raisesIn: PYTHON, meant }));
  }
  const length = memberOf(root, 'model_max_length')?.value;
  if (length?.type === 'string') {
    const details = { name: 'model_max_length', wanted: 'a number', raisesIn: PYTHON, meant: meantInteger(length) };
    defects.push(...wrongType(reading, length, details).map((found) => ({ ...found, late: true })));
  }
  const className = get(root, 'tokenizer_class');
  if (isSet(className) && className.type !== 'string') {
    defects.push(
      ...wrongType(reading, className, { name: 'tokenizer_class', wanted: "a class's name", raisesIn: PYTHON }),
    );
  }
}
