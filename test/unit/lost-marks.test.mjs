import { expect, test } from 'vitest';
import { check } from '../../server/src/engine/check';
import { vet } from '../../server/src/engine/gate';
import {
  ADDED_TOKENS,
  GENERATION_CONFIG,
  textOf,
  TOKENIZER,
  TOKENIZER_CONFIG,
  TOKENS_MAP,
} from '../support/fixtures.mjs';
import { fixesOf, folderOf } from '../support/harness.mjs';
import { someOf } from '../support/random.mjs';
import { SOUND } from '../support/variations.mjs';

/** Where the quotes around each string stand, and the colon after each key. */
const marksIn = (text) =>
  [...text.matchAll(/"(?:[^"\\]|\\.)*"(:?)/g)].flatMap(({ 0: whole, 1: colon, index }) => [
    index,
    index + whole.length - 1,
    ...(colon ? [index + whole.length - 2] : []),
  ]);

test.each([ADDED_TOKENS, TOKENIZER_CONFIG, TOKENS_MAP, GENERATION_CONFIG, TOKENIZER])(
  'each quote and colon of %s is put back',
  (file) => {
    const text = textOf(SOUND[file]);
    const marks = someOf(marksIn(text));
    let putBack = 0;
    for (const at of marks) {
      const folder = folderOf({ [file]: text.slice(0, at) + text.slice(at + 1) });
      const fixes = check(folder)
        .filter(({ rule }) => rule === 'json-syntax')
        .flatMap((finding) => fixesOf(folder, finding));
      const isRight = (fix) => vet(folder, fix.plan, false).after.textOf(file).toString() === text;
      const line = text.slice(text.lastIndexOf('\n', at), text.indexOf('\n', at));
      for (const fix of fixes.filter(({ safe }) => safe)) expect(isRight(fix), `${fix.title} in ${line}`).toBe(true);
      if (fixes.some(isRight)) putBack++;
    }
    // A vocabulary's own quote and backslash make lines that no reader could mend.
    expect(putBack).toBeGreaterThanOrEqual(marks.length - (file === TOKENIZER ? 4 : 0));
  },
);
