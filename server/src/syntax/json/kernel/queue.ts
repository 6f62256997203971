// Look-ups in a large pool mostly wait for memory. So they are queued, and what they will read is first fetched in
// short loops, in which the processor waits for many at once.
import { At, Queued } from './layout';
import { Int, setWord, wordAt } from './machine';
import { fetchSlot, fetchText, hashOf, internHashed } from './symbols';

export function clearQueue(): void {
  setWord(At.QueueEnd, At.Queue);
}

/** The text's symbol will be written to the word at `target`. */
export function enqueue(start: Int, end: Int, target: Int): void {
  const item = wordAt(At.QueueEnd);
  setWord(item + Queued.Start, start);
  setWord(item + Queued.End, end);
  setWord(item + Queued.Hash, hashOf(start, end));
  setWord(item + Queued.Target, target);
  setWord(At.QueueEnd, item + Queued.Size);
}

export function internQueue(): void {
  const end = wordAt(At.QueueEnd);
  for (let item: Int = At.Queue; item < end; item += Queued.Size) fetchSlot(wordAt(item + Queued.Hash));
  for (let item: Int = At.Queue; item < end; item += Queued.Size) fetchText(wordAt(item + Queued.Hash));
  for (let item: Int = At.Queue; item < end; item += Queued.Size) {
    const symbol = internHashed(wordAt(item + Queued.Start), wordAt(item + Queued.End), wordAt(item + Queued.Hash));
    setWord(wordAt(item + Queued.Target), symbol);
  }
}
