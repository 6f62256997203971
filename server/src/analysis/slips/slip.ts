import type { NameMention } from '../../formats/mention';
import { type NonEmpty } from '../../text/collections';
import type { IdRange } from '../tokens/shifts';

/** How a slip shows in the files. Each symptom belongs to one rule. */
export type Symptom =
  'repeated-id' | 'repeated-name' | 'conflict' | 'gap' | 'shift' | 'misnumbered' | 'misspelt' | 'undefined' | 'merge';

/** What tells the value that was meant. */
export type Evidence = 'earlier' | 'copy' | 'family' | 'lines' | 'hole' | 'use' | 'merge';

/** One mistyped ID or name, with the value that makes the files agree. */
export interface Slip {
  field: 'id' | 'name';
  /** Every place that holds the mistyped value. In a list, a name has no ID. */
  places: NonEmpty<NameMention>;
  meant: { content: string; id: number | undefined };
  symptom: Symptom;
  evidence: Evidence;
  /** The entry that it collides with, or the place that has the right value. */
  witness?: NameMention;
  /** Another slip that explains the files just as well. */
  rival?: Slip;
  /** The ID may be right after all, and the entries of this gap deleted. */
  orGap?: IdRange;
  /** The ID may be right after all, and a named token meant to take the place that it shares. */
  orClaim?: boolean;
}

export const isCertain = ({ rival, orGap, orClaim }: Slip): boolean => !rival && !orGap && !orClaim;

/** More slips than this are no typing mistakes, but a file of another model or a script gone wrong. */
export const MOST_SLIPS = 20;

/** A repair that is being weighed. */
export interface Candidate {
  slip: Slip;
  /** How much more the files say for the meant value than for the written one. */
  gain: number;
  /** False once another repair has made this one needless or impossible. */
  stands: () => boolean;
  take: () => void;
}

/** Takes the best-supported repairs first. One that a repair of equal gain rules out becomes its rival. */
export function takeBest(candidates: Candidate[]): Slip[] {
  const ranked = candidates.toSorted((a, b) => b.gain - a.gain);
  const slips: Slip[] = [];
  for (const candidate of ranked) {
    if (slips.length > MOST_SLIPS) break;
    if (!candidate.stands()) continue;
    const equals = ranked.filter((other) => other !== candidate && other.gain === candidate.gain && other.stands());
    candidate.take();
    slips.push({ ...candidate.slip, rival: equals.find((other) => !other.stands())?.slip });
  }
  return slips;
}
