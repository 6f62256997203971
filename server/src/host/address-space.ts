import fs from 'node:fs';
import { forgoWebAssembly } from '../syntax/json/kernel';

const LIMITS = '/proc/self/limits';

/**
 * Each memory of WebAssembly reserves up to 10 GB of addresses. Under `ulimit -v`, as on a cluster, that may succeed
 * and leave too few for the heap.
 */
export function spareAddressSpace(): void {
  if (fs.existsSync(LIMITS) && /^Max address space +\d/m.test(fs.readFileSync(LIMITS, 'utf8'))) forgoWebAssembly();
}
