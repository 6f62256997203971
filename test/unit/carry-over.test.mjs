import { describe, expect, test } from 'vitest';
import { carryOver } from '../../server/src/text/carry-over';

const entry = (content) => ({ content, lstrip: false, special: true });
const config = (tokens, more) => ({
  decoder: Object.fromEntries([...tokens].map((token, id) => [id, entry(token)])),
  eos: 'a',
  pad: 'a',
  ...more,
});

describe.each([2, 0])('JSON indented by %i', (indent) => {
  const text = (tokens, more) => JSON.stringify(config(tokens, more), null, indent);

  test('an edit is made again beside another change', () => {
    expect(carryOver([text('ab')], text('abc'), text('ab', { eos: 'b' }))).toBe(text('abc', { eos: 'b' }));
  });

  test('a change in the next member is kept', () => {
    const carried = carryOver([text('ab')], text('ab', { pad: 'b' }), text('ab', { eos: 'b' }));
    expect(carried).toBe(text('ab', { eos: 'b', pad: 'b' }));
  });

  test.each(['a', 'ab'])('of two edits, those that %s lacks are made', (tokens) => {
    const carried = carryOver([text('a'), text('ab')], text('abc'), text(tokens, { pad: 'b' }));
    expect(carried).toBe(text('abc', { pad: 'b' }));
  });

  test.each([
    ['has the edit and more', text('abc'), text('abcd', { pad: 'b' })],
    ['has a token of its own in the same place', text('abc'), text('abd')],
    ['has a value of its own', text('ab', { pad: 'b' }), text('ab', { pad: 'c' })],
  ])('a text that %s is left alone', (_, edited, present) => {
    expect(carryOver([text('ab')], edited, present)).toBeUndefined();
  });
});
