import type { Rule } from './rule';
import { valueDrafts } from './support/reporting';

export const invalidValue: Rule = {
  name: 'invalid-value',
  severity: 'error',
  when: 'A type, a missing field or a key makes a target raise.',
  quiet: 'No loader reads the value, as with a role that another file overrides.',
  fixes: 'Safe where the meaning is plain: add `__type`; add, retype or remove the field.',
  check: (folder) => valueDrafts(folder, ({ skew }) => !skew),
};
