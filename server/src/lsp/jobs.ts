import { Child } from '../host/child';
import type { JOBS } from '../workspace/jobs';

/** One job in a process of its own. */
export const runApart: Child<typeof JOBS>['run'] = (...order) => {
  const child = new Child<typeof JOBS>();
  return child.run(...order).finally(() => child.release());
};
