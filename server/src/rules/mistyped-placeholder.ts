import type { Rule } from './rule';

export const mistypedPlaceholder: Rule = {
  name: 'mistyped-placeholder',
  severity: 'warning',
  when: 'A name is a typo away from the one that its placeholder family has at that ID: `<|dumy_20|>`, `<|dummy_20>`.',
  quiet: 'The token is in use, or reads as a claimed slot; another copy has the right name, which is `id-conflict`.',
  fixes: "Write the family's name.",
  symptom: 'misspelt',
};
