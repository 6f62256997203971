import type { Rule } from './rule';

export const mistypedPlaceholder: Rule = {
  name: 'mistyped-placeholder',
  severity: 'warning',
  when: 'A name is a typo away from the one that the placeholders around it imply: `<|dumy_20|>`, `<|dummy_20>`.',
  quiet:
    'The token is in use, or reads as a new name for a placeholder; another copy has the right name, which is `id-conflict`.',
  fixes: 'Write that name.',
  symptom: 'misspelt',
};
