import { list } from '../text/wording';

export const TARGETS = ['v5', 'v4', 'tokenizers'] as const;
export type Target = (typeof TARGETS)[number];

export const TARGET_NAMES: Record<Target, string> = {
  v5: 'transformers 5',
  v4: 'transformers 4',
  tokenizers: 'the tokenizers library',
};

export function nameTargets(targets: readonly Target[]): string {
  const named = TARGETS.filter((target) => targets.includes(target));
  if (!named.includes('v4') || !named.includes('v5')) return list(named.map((target) => TARGET_NAMES[target]));
  return named.includes('tokenizers') ? `transformers 4 and 5, and ${TARGET_NAMES.tokenizers}` : 'transformers 4 and 5';
}
