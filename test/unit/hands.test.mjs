// Edits by hand of every kind, on every line. Then the first fix or `renumber`, and then the real library.
import { Tokenizer } from 'tokenizers';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../server/src/edits/plan';
import { check, isSerious } from '../../server/src/engine/check';
import { vet } from '../../server/src/engine/gate';
import { indexed, TOKENIZER, tokenizerJson } from '../support/fixtures.mjs';
import { edited, fixesOf, folderOf, folderSince, textsOf } from '../support/harness.mjs';
import { entriesIn, HANDS, handsWork, tablesIn } from '../support/random-hands.mjs';
import { soundFolder } from '../support/random-slips.mjs';
import { randomSource, runs, someOf } from '../support/random.mjs';

const ON_TOKENS = /^(duplicate-|id-|placeholder-numbering|mistyped-placeholder|internal-error)/;
const onTokens = (folder) => check(folder).filter(({ rule }) => ON_TOKENS.test(rule));

/** A table that stands alone is loaded as transformers does it: by ascending ID, after a vocabulary of `size` entries. */
function loadedBy(files, size) {
  const [file] = tablesIn(files);
  const byId = [...new Map(entriesIn(files, file).map((entry) => [entry.id, entry])).values()].sort(
    (a, b) => a.id - b.id,
  );
  const vocab = () => indexed(Array.from({ length: size }, (_, id) => `w${id}`));
  return Tokenizer.fromString(files[TOKENIZER] ?? JSON.stringify(tokenizerJson(byId, { vocab: vocab(), merges: [] })));
}

/** Every line of every table of some sound folders, after one kind of work. */
function* cases(kind) {
  // Each of the first eight seeds has a layout of its own.
  for (let seed = 0; seed < Math.max(8, runs(8)); seed++) {
    const random = randomSource(seed);
    const sound = soundFolder(random, { layout: seed, lift: 1000 });
    const file = random.pick(tablesIn(sound.files));
    const before = entriesIn(sound.files, file);
    for (const at of someOf([...before.keys()], seed)) {
      const work = handsWork(sound, kind, file, at, random);
      const context = `seed ${seed}, ${sound.layout}, line ${at} of ${file}`;
      if (work) yield { sound, before, work, context };
    }
  }
}

/** No named token loads at another ID than it had, or than the hand gave it. */
function expectNamesInPlace({ sound, before, work, context }, after) {
  const files = textsOf(after);
  const loaded = loadedBy(files, Math.min(...before.map(({ id }) => id)));
  const isKept = (content) =>
    tablesIn(files).some((file) => entriesIn(files, file).some((one) => one.content === content));
  const named = [...before, ...work.given].filter(({ content }) => !sound.isPlaceholder(content));
  for (const { content } of named) {
    if (!isKept(content) && work.deleted.some((entry) => entry.content === content)) continue;
    const allowed = named.filter((entry) => entry.content === content).map(({ id }) => id);
    expect(allowed, `${context}: ${content}`).toContain(loaded.tokenToId(content));
  }
  for (const content of work.fresh) expect(isKept(content), `${context}: ${content}`).toBe(true);
}

/** Above a name that once took a placeholder's place, a new one looks like the first of two that a merge left. */
const looksMerged = ({ sound, before, work }, hasEarlier) => {
  const id = work.entries.find(({ content }) => content === '<|tool|>')?.id;
  const beside = before.filter((entry) => Math.abs(entry.id - id) === 1);
  return !hasEarlier && work.fresh.includes('<|tool|>') && beside.some(({ content }) => sound.isPlaceholder(content));
};

/** A config alone does not tell where the vocabulary ends; nor, with nothing earlier, does any table alone. */
function hidesItsStart({ sound, before, work }, hasEarlier) {
  const start = Math.min(...before.map(({ id }) => id));
  const lostStart = !work.entries.some(({ id }) => id === start);
  return sound.layout === 'the config alone'
    ? !work.isTypo || !hasEarlier
    : !hasEarlier && !(TOKENIZER in sound.files) && lostStart && !work.isTypo;
}

describe.each(Object.keys(HANDS))('%s', (kind) => {
  test.each([true, false])('ends as meant after the first fix (with an earlier version: %s)', (hasEarlier) => {
    const tally = { mended: 0, undecided: 0 };
    for (const one of cases(kind)) {
      const { sound, work, context } = one;
      const folder = hasEarlier ? folderSince(sound.files, work.files) : folderOf(work.files);
      const [finding] = onTokens(folder).filter(isSerious);
      if (!finding) continue;
      const [first] = fixesOf(folder, finding);
      expect(first, `${context}: ${finding.message}`).toBeDefined();
      if (first.onRequest) {
        expect(hasEarlier, `${context}: ${finding.message}`).toBe(false);
        tally.undecided++;
        continue;
      }
      const said = `${context}: ${finding.message} ${first.title}`;
      let after;
      expect(() => (after = vet(folder, first.plan, false).after), said).not.toThrow();
      // With nothing earlier, a pasted block may be read as two faults.
      const [left] = hasEarlier ? [] : onTokens(after).filter(isSerious);
      if (left) after = vet(after, fixesOf(after, left)[0].plan, false).after;
      expect(onTokens(after).filter(isSerious), said).toEqual([]);
      if (work.isTypo) expect(textsOf(after), said).toEqual(sound.files);
      if (!hidesItsStart(one, hasEarlier) && !looksMerged(one, hasEarlier))
        expectNamesInPlace({ ...one, context: said }, after);
      tally.mended++;
    }
    expect(tally.mended).toBeGreaterThanOrEqual(Math.max(1, tally.undecided / 2));
  });

  test.each([true, false])('is renumbered in one step, or refused (with an earlier version: %s)', (hasEarlier) => {
    for (const one of cases(kind)) {
      const { sound, work, context } = one;
      const folder = hasEarlier ? folderSince(sound.files, work.files) : folderOf(work.files);
      let after;
      try {
        after = edited(folder, { kind: 'renumber' });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        // Only a named token can be in the way, and never the gate.
        expect(error.message, `${context}: ${error.message}`).toMatch(/^The placeholders cannot be renumbered/);
        const isUndecided = !hasEarlier && error.message.includes('may be a typo');
        expect(isUndecided || work.given.length + work.fresh.length > 0, `${context}: ${error.message}`).toBe(true);
        continue;
      }
      expect(
        onTokens(after).map(({ message }) => message),
        context,
      ).toEqual([]);
      expect(textsOf(edited(after, { kind: 'renumber' })), context).toEqual(textsOf(after));
      if (!hidesItsStart(one, hasEarlier)) expectNamesInPlace(one, after);
    }
  });
});
