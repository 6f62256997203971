import { isAddedWord } from '../analysis/tokens/catalog';
import { vocabularyOf } from '../analysis/tokens/ids';
import { longerWord } from '../analysis/tokens/token-list';
import type { Folder } from '../folder/folder';
import { type Flags, FLAGS } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { nameTargets } from '../loaders/targets';
import { decodeByteLevel } from '../text/byte-level';
import { list, quote } from '../text/wording';

/** Where a loader will not, or may not, give a token the flags that were asked for. */
export function flagCaveats(after: Folder, content: string, wanted: Partial<Flags>): string[] {
  const loads = loadsOf(after).all.filter(
    ({ added, python }) => added.tokens.has(content) && python?.isModelled !== false,
  );
  const missed = loads
    .map(({ target, added }) => ({
      target,
      flags: FLAGS.filter(
        (flag) => wanted[flag] !== undefined && added.tokens.get(content)?.flags[flag] === !wanted[flag],
      ),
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
  const escaped = names.filter((name) => /^(\\[nt])+$/.test(name));
  return [
    ...about(garbled, (named) => `The byte-level decoder will garble ${named}; a name in ASCII decodes as written.`),
    ...about(escaped, (named) => `${named} is written with backslashes, and holds no line break or tab.`),
    ...about(
      padded,
      (named) => `White space at the edge of ${named} is part of the name, so text without it does not match.`,
    ),
  ];
}

export const isPlainWord = (name: string): boolean => /^[\p{L}\p{M}\d\s'’-]+$/u.test(name) && name.trim() !== '';

/** A word of a script that puts spaces between words, and without one. */
export const isBareWord = (name: string): boolean => isPlainWord(name) && /^[\p{Lu}\p{Ll}]/u.test(name);

export const specialWordCaveats = (names: string[]): string[] =>
  about(
    names.filter(isPlainWord),
    (named) =>
      `Decoding will drop ${named}, since new tokens are special unless you say otherwise. For ordinary words, clear the special flag.`,
  );

/** Only where a token takes the space before it along, as in byte-level BPE and SentencePiece. */
export function splitWordCaveats(folder: Folder, names: string[]): string[] {
  const words = names.filter(isBareWord);
  const [first] = words;
  const vocabulary = vocabularyOf(folder);
  if (first === undefined || !['Ġ', '▁'].some((space) => vocabulary?.idOf(space) !== undefined)) return [];
  const longer = longerWord(folder, first)?.trim();
  const inside = longer?.startsWith(first)
    ? ` It also splits longer words, such as ${quote(longer)} into ${quote(first)} and ${quote(longer.slice(first.length))}.`
    : ' It also splits longer words that hold it.';
  return [
    `An added word leaves the space before it behind, so texts can get longer: ${quote(` ${first}`)} becomes " " and ${quote(first)}.${inside} To save that token, add ${words.length > 1 ? 'the words' : 'it'} with the leading space.`,
  ];
}

export const lostWordCaveats = (folder: Folder, contents: string[]): string[] =>
  about(
    contents.filter((content) => isAddedWord(folder, content)),
    (named) => `Text that holds ${named} now gets other IDs than it had in training.`,
  );
