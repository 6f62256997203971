import { isDefined } from '../text/collections';
import { list } from '../text/wording';
import type { SettingChange } from './compare-settings';
import { areNone, type TokenChanges } from './compare-tokens';

/** Can weights that were trained with the old tokenizer be used with the new one? */
export type Verdict = 'same' | 'as-is' | 'resize' | 'retokenized' | 'incompatible' | 'unknown';

export interface Comparison extends TokenChanges {
  verdict: Verdict;
  /** The verdict, in a sentence. */
  headline: string;
  reason: string;
  settings: SettingChange[];
}

/** The mildest first. */
export const VERDICTS: Record<Verdict, string> = {
  same: 'No difference.',
  'as-is': 'The old weights can be used as they are.',
  resize: 'The old weights can be used after a resize.',
  retokenized: 'The old weights fit, but ordinary text gets other IDs.',
  unknown: 'Whether the old weights can be used cannot be told.',
  incompatible: 'The old weights cannot be used.',
};

export function templateCaution(changes: SettingChange[]): string {
  if (changes.length === 0) return '';
  const compared = changes.map(({ changedSamples }) => changedSamples);
  if (!compared.every(isDefined)) return 'Chats are written in another form than before.';
  const samples = [...new Set(compared.flat())];
  return samples.length
    ? `Chats with ${list(samples)} are now written differently.`
    : 'The template has changed, but it wrote each chat that we tried as before.';
}

export const differs = (comparison: Comparison): boolean =>
  comparison.verdict === 'retokenized' || !areNone(comparison) || comparison.settings.length > 0;
