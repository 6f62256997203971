import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { loadsOf } from '../../server/src/loaders/loads';
import { allRoles } from '../../server/src/loaders/specials';
import { writeFolder } from '../support/fixtures.mjs';
import { folderOf } from '../support/harness.mjs';
import { randomFolder } from '../support/random-folders.mjs';
import { seeds } from '../support/random.mjs';
import { judge, VERSIONS } from './judge.mjs';

function disagreement(folder, load, verdict, real) {
  if (verdict !== 'unknown' && (verdict === 'raises') !== 'raises' in real)
    return `we say it ${verdict}; really: ${real.raises ?? 'it loads'}`;
  if (real.raises || !load.known) return undefined;
  const { added, python } = load;
  for (const content of new Set([...Object.keys(real.ids), ...added.tokens.keys()])) {
    const [ours, theirs] = [added.idOf(content), Object.hasOwn(real.ids, content) ? real.ids[content] : undefined];
    if (ours !== theirs && !(ours === undefined && python.addsOwnTokens))
      return `${content} is ${ours}; really: ${theirs}`;
  }
  if (verdict === 'unknown') return undefined;
  const roles = Object.fromEntries(allRoles(load).map(([role, { content }]) => [`${role}_token`, content]));
  if (!isDeepStrictEqual(roles, real.roles))
    return `the roles are ${JSON.stringify(roles)}; really: ${JSON.stringify(real.roles)}`;
  for (const { content, flags } of added.tokens.values()) {
    const theirs = Object.hasOwn(real.flags, content) && real.flags[content];
    if (theirs && !load.python?.maySetFlags(content) && !isDeepStrictEqual(flags, theirs))
      return `${content} has ${JSON.stringify(flags)}; really: ${JSON.stringify(theirs)}`;
  }
  const wrapping = load.wrapping;
  const around = wrapping && [...wrapping.before, ...wrapping.after];
  return around && Array.isArray(real.wrapping) && around.length !== real.wrapping.length
    ? `it adds ${around}; really: ${real.wrapping}`
    : undefined;
}

test.concurrent.each(VERSIONS)(
  '%s gives random folders the IDs, roles, flags and verdict that we do',
  async (version) => {
    const all = seeds(3000).map(randomFolder);
    const results = await judge(
      version,
      all.map((files) => ({ folder: writeFolder(files) })),
    );
    const tally = { loads: 0, raises: 0, unknown: 0 };
    const disagreements = all.flatMap((files, seed) => {
      const folder = folderOf(files);
      const load = loadsOf(folder).of(version);
      const verdict = load.verdict;
      const found = disagreement(folder, load, verdict, results[seed]);
      tally[verdict]++;
      return found ? [`seed ${seed}, ${load.python.name} with ${load.vocabularyFiles[0]}: ${found}`] : [];
    });
    console.log(version, tally);
    expect(disagreements.slice(0, 10)).toEqual([]);
    // Saying "unknown" never disagrees, so it must stay the exception.
    expect(tally.unknown).toBeLessThan(all.length / 4);
  },
);
