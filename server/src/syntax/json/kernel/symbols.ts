// The hash table of a pool. A slot has a symbol plus one in its low bits, and above them those of its text's hash.
import { At } from './layout';
import { byteAt, Int, setWord, times, wordAt } from './machine';

/** The symbol of a text, or -1. */
export function find(start: Int, end: Int): Int {
  return symbolIn(wordAt(slotOf(start, end, hashOf(start, end))));
}

/** Adds the text if it is new. The caller has made room for that. */
export function intern(start: Int, end: Int): Int {
  return internHashed(start, end, hashOf(start, end));
}

export function internHashed(start: Int, end: Int, hash: Int): Int {
  const slot = slotOf(start, end, hash);
  if (wordAt(slot) === 0) setWord(slot, (hash & ~lowBits()) | (add(start, end) + 1));
  return symbolIn(wordAt(slot));
}

/** Reads the first slot that a look-up will try. */
export function fetchSlot(hash: Int): Int {
  return wordAt(slotAt(hash));
}

/** Reads the end of the text in that slot. */
export function fetchText(hash: Int): Int {
  return byteAt(wordAt(startOf(symbolIn(fetchSlot(hash)) + 1)) - 1);
}

/** A hash only finds a text: its bytes decide. */
function spells(symbol: Int, start: Int, end: Int): boolean {
  const starts = startOf(symbol);
  let stored = wordAt(starts);
  if (wordAt(starts + 4) - stored !== end - start) return false;
  for (; start + 4 <= end; start += 4, stored += 4) if (wordAt(start) !== wordAt(stored)) return false;
  return firstBytes(wordAt(start) ^ wordAt(stored), end - start) === 0;
}

export function hashOf(start: Int, end: Int): Int {
  let hash = 0;
  for (; start + 4 <= end; start += 4) hash = mixed(hash, wordAt(start));
  return mixed(hash, firstBytes(wordAt(start), end - start));
}

/** The slot that has the text, or the free one where it belongs. */
function slotOf(start: Int, end: Int, hash: Int): Int {
  const low = lowBits();
  let at = slotAt(hash);
  for (let slot = wordAt(at); slot !== 0; slot = wordAt(at)) {
    if (((slot ^ hash) & ~low) === 0 && spells(symbolIn(slot), start, end)) break;
    at = at < slotAt(low) ? at + 4 : At.Slots;
  }
  return at;
}

function slotAt(hash: Int): Int {
  return At.Slots + 4 * (hash & lowBits());
}

function add(start: Int, end: Int): Int {
  const symbol = wordAt(At.SymbolCount);
  const stored = wordAt(startOf(symbol));
  for (let done = 0; done < end - start; done += 4) setWord(stored + done, wordAt(start + done));
  setWord(startOf(symbol + 1), stored + end - start);
  setWord(At.SymbolCount, symbol + 1);
  return symbol;
}

/** The word that says where the symbol's text starts. */
function startOf(symbol: Int): Int {
  return At.Slots + 4 * (wordAt(At.SlotCount) + symbol);
}

function lowBits(): Int {
  return wordAt(At.SlotCount) - 1;
}

function symbolIn(slot: Int): Int {
  return (slot & lowBits()) - 1;
}

/** Keeps up to three bytes. */
function firstBytes(word: Int, count: Int): Int {
  return word & ~(-1 << (count << 3));
}

/** It is folded, so that the low bits depend on all the others. */
function mixed(hash: Int, word: Int): Int {
  const product = times(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}
