import { distance } from 'fastest-levenshtein';

/** Makes lookalikes equal: full-width forms, letter case, invisible characters, and the kinds of low line. */
const skeleton = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Cf}\s]/gu, '')
    .replace(/[▁-]/g, '_')
    .replace(/[│¦ǀ∣]/g, '|');

const withoutDigits = (text: string): string => text.replace(/\d+/g, '');

const sortedLetters = (text: string): string => [...text].sort().join('');

/** The candidate that `text` is most likely a misspelling of. */
export function nearMatch(text: string, candidates: Iterable<string>): string | undefined {
  const wanted = skeleton(text);
  const letters = wanted.replace(/[^\p{L}\d]/gu, '').length;
  let best: string | undefined;
  let bestCost = letters >= 9 ? 3 : letters >= 5 ? 2 : 1;
  for (const candidate of candidates) {
    if (candidate === text || Math.abs(candidate.length - text.length) > 4) continue;
    const other = skeleton(candidate);
    let cost = distance(wanted, other);
    if (cost === 2 && sortedLetters(wanted) === sortedLetters(other)) cost = 1;
    // Another number or a closing slash is another token, not a slip of the finger.
    const deliberate = withoutDigits(wanted).replace('/', '') === withoutDigits(other).replace('/', '');
    if (cost < bestCost && (cost === 0 || !deliberate)) [best, bestCost] = [candidate, cost];
  }
  return best;
}
