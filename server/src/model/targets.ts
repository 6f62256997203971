import { list } from '../text/wording';

export const TARGETS = ['v5', 'v4', 'tokenizers'] as const;
export type Target = (typeof TARGETS)[number];

export const TARGET_NAMES: Record<Target, string> = {
  v5: 'transformers 5',
  v4: 'transformers 4',
  tokenizers: 'the tokenizers library',
};

export function nameTargets(targets: readonly Target[]): string {
  const both = targets.includes('v4') && targets.includes('v5');
  const named = TARGETS.filter((target) => targets.includes(target) && !(both && target === 'v4'));
  return list(named.map((target) => (both && target === 'v5' ? 'transformers 4 and 5' : TARGET_NAMES[target]))).replace(
    '5 and',
    both ? '5, and' : '5 and',
  );
}
