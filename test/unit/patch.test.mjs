import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { patchOf } from '../../server/src/cli/patch';
import { TextFile } from '../../server/src/formats/text-file';
import { TextBuffer } from '../../server/src/text/text-buffer';
import { randomSource } from '../support/random.mjs';

test('a patch made from rounds of edits turns the old text into the new', () => {
  for (let seed = 0; seed < 2000; seed++) {
    const random = randomSource(seed);
    const below = (limit) => Math.floor(random.next() * limit);
    const text = (most) => Array.from({ length: below(most) }, () => random.pick(['a', 'b', 'c\n', '\n'])).join('');
    const before = new TextFile('a.txt', TextBuffer.from(text(120)));
    let after = before;
    const rounds = Array.from({ length: 1 + below(3) }, () => {
      const size = after.text.bytes.length;
      const cuts = [...new Set(Array.from({ length: 4 }, () => below(size + 1)))].sort((a, b) => a - b);
      const splices = cuts.map((start, index) => ({
        start,
        end: Math.min(start + below(5), cuts[index + 1] ?? size),
        text: text(4),
      }));
      after = after.edited(splices);
      return splices;
    });
    const patch = `${patchOf('a.txt', { before, after }, rounds).join('\n')}\n`;
    expect(applyPatch(before.text.toString(), patch), `seed ${seed}`).toBe(after.text.toString());
  }
});
