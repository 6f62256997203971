import { Folder } from '../../folder/folder';
import { type Slot, slotsById, slotsOf } from '../../folder/slots';
import { loadsOf } from '../../loaders/loads';
import { isDigit } from '../../syntax/json/kernel/bytes';
import { StringPool } from '../../syntax/json/string-pool';
import { buildOnLast, keepLast, memoize } from '../../text/keeping';
import { isDelimited } from '../../text/token-shape';
import { encode } from '../../text/utf8';
import { vocabularyOf } from '../tokens/ids';
import type { Candidate } from './find-families';
import { splitConfigured, splitNumber } from './placeholder-names';
/** Entries such as BERT's `[unused5]`. A bare `buffer1` is a word that the model has learnt. */
export const vocabularyCandidates = memoize((folder: Folder): Candidate[] => {
  const vocabulary = vocabularyOf(folder);
  // Some classes offset the IDs of a SentencePiece model.
  if (!vocabulary || (vocabulary.format === 'sentencepiece' && !loadsOf(folder).known)) return [];
  const configured = folder.configuration.placeholders.map((pattern) => pattern.slice(0, pattern.indexOf('{n}')));
  const { pool } = vocabulary.entries;
  const { symbols } = numberedSymbols(pool, ['<', '[', 'madeupword', ...configured]);
  const entries = vocabulary
    .entriesOf(undeclaredAmong(pool, symbols, slotsOf(folder)))
    .filter((entry) => !slotsById(folder).has(vocabulary.idAt(entry)));
  const candidates = entries.flatMap((entry): Candidate[] => {
    const content = vocabulary.contentAt(entry);
    const id = vocabulary.idAt(entry);
    const setOff = isDelimited(content) || content.startsWith('madeupword');
    const name = setOff ? splitNumber(content, folder.configuration) : splitConfigured(content, folder.configuration);
    return name ? [{ name, content, id, position: id, places: () => [vocabulary.declarationAt(entry)] }] : [];
  });
  const merges = candidates.length ? folder.mergesFor(vocabulary.file) : undefined;
  const isMerged = merges?.usage();
  return candidates.filter(({ content }) => !isMerged?.(content));
});

const undeclaredAmong = keepLast((pool: StringPool, symbols: number[], slots: Slot[]): number[] => {
  const declared = new Set(slots.map(({ content }) => pool.findText(content)));
  return symbols.filter((symbol) => !declared.has(symbol));
});

interface Sieve {
  initials: string;
  /** A pool only grows, so each of its texts is looked at once. */
  seen: number;
  symbols: number[];
}

/** The texts that begin with one of `initials` and hold a digit: a cheap sieve before any string is made. */
const numberedSymbols = buildOnLast((last: Sieve | undefined, pool: StringPool, initials: string[]): Sieve => {
  const { bytes, starts, size } = pool;
  const mayBegin = new Uint8Array(256).fill(Number(initials.includes('')));
  for (const initial of initials) mayBegin[encode(initial)[0] ?? 0] = 1;
  const earlier = last?.initials === initials.join('\n') ? last : { seen: 0, symbols: [] };
  const symbols = [...earlier.symbols];
  for (let symbol = earlier.seen; symbol < size; symbol++) {
    let offset = starts[symbol] ?? 0;
    if (!mayBegin[bytes[offset] ?? 0]) continue;
    const end = starts[symbol + 1] ?? offset;
    while (offset < end && !isDigit(bytes[offset] ?? 0)) offset++;
    if (offset < end) symbols.push(symbol);
  }
  return { initials: initials.join('\n'), seen: size, symbols };
});
