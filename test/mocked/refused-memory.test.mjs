// A refusal is remembered for the life of a process, so this test has its modules to itself.
import { expect, test, vi } from 'vitest';
import { parseJson } from '../../server/src/syntax/json/parser';
import { encode } from '../../server/src/text/utf8';

test('once WebAssembly is refused a memory, large vocabularies are read without asking again', () => {
  const asked = vi.spyOn(WebAssembly, 'Memory').mockImplementation(function () {
    throw new RangeError('WebAssembly.Memory(): could not allocate memory');
  });
  for (const initial of 'ab') {
    const tokens = Array.from({ length: 30_000 }, (_, id) => `${initial}${id}`);
    const vocab = Object.fromEntries(tokens.map((token, id) => [token, id]));
    expect(parseJson(encode(JSON.stringify({ model: { vocab } }))).pool.texts()).toEqual(tokens);
  }
  expect(asked).toHaveBeenCalledOnce();
});
