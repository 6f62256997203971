import { isAddedWord } from '../analysis/tokens/catalog';
import type { Folder } from '../folder/folder';
import { type Flags, FLAGS } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { nameTargets } from '../loaders/targets';
import { decodeByteLevel } from '../text/byte-level';
import { valueAt } from '../text/collections';
import { list, quote } from '../text/wording';

/** Where a loader will not, or may not, give a token the flags that were asked for. */
export function flagCaveats(after: Folder, content: string, wanted: Partial<Flags>): string[] {
  const loads = loadsOf(after).all.filter(
    ({ added, python }) => added.tokens.has(content) && python?.isModelled !== false,
  );
  const missed = loads
    .map(({ target, added }) => ({
      target,
      flags: FLAGS.filter((flag) => wanted[flag] === !valueAt(added.tokens, content).flags[flag]),
    }))
    .filter(({ flags }) => flags.length);
  const doubtful = loads
    .filter((load) => load.python?.name && load.python.maySetFlags(content))
    .map(({ target }) => target);
  if (!missed[0])
    return doubtful.length
      ? [`In ${nameTargets(doubtful)}, the class may give ${quote(content)} flags of its own.`]
      : [];
  const values = list(
    missed[0].flags.map((flag) => `${flag}=${!wanted[flag]}`),
    5,
  );
  const why = after.tables.every(({ kind }) => kind === 'added')
    ? 'added_tokens.json holds no flags'
    : 'the class sets that itself';
  return [`But in ${nameTargets(missed.map(({ target }) => target))}, ${quote(content)} loads with ${values}: ${why}.`];
}

const about = (names: string[], say: (names: string) => string): string[] =>
  names.length ? [say(list(names.map(quote)))] : [];

export function nameCaveats(folder: Folder, names: string[]): string[] {
  // A byte-level decoder takes the characters of an added token for bytes, if it knows them all.
  const isByteLevel = folder.facts('tokenizer')?.pipeline?.byteLevel;
  const garbled = isByteLevel ? names.filter((name) => (decodeByteLevel(name) ?? name) !== name) : [];
  const padded = names.filter((name) => name.trim() !== name && name.trim() !== '');
  return [
    ...about(garbled, (named) => `The byte-level decoder will garble ${named}; a name in ASCII decodes as written.`),
    ...about(
      padded,
      (named) => `White space at the edge of ${named} is part of the name, so text without it does not match.`,
    ),
  ];
}

export const plainWordCaveats = (names: string[]): string[] =>
  about(
    names.filter((name) => /^[\p{L}\p{M}\d\s'’-]+$/u.test(name)),
    (named) => `A special token is left out of decoded text. If ${named} is meant as a word, clear its special flag.`,
  );

export const lostWordCaveats = (folder: Folder, contents: string[]): string[] =>
  about(
    contents.filter((content) => isAddedWord(folder, content)),
    (named) => `Text that holds ${named} now gets other IDs than it had in training.`,
  );
