import { Template } from '@huggingface/jinja';
import vm from 'node:vm';
import type { Rendering } from '../folder/probes';
import { shorten, visible } from '../text/wording';

const TIME_LIMIT_MS = 1000;
const LONGEST_RANGE = 100_000;
const REMEMBERED = 16;

// The interpreter runs no code of the template's; the script is there for its time limit, which ends any loop.
const limited = new vm.Script('run()');
let context: vm.Context | undefined;
const remembered = new Map<string, Rendering>();

/** Python's sandbox has the same bound. */
function boundedRange(first: number, stop?: number, step = 1): number[] {
  const start = stop === undefined ? 0 : first;
  const length = Math.max(0, Math.ceil(((stop ?? first) - start) / step));
  if (!(length <= LONGEST_RANGE)) throw new Error(`range() is limited to ${LONGEST_RANGE} items`);
  return Array.from({ length }, (_, index) => start + index * step);
}

function renderAnew(source: string, variables: Record<string, unknown>): Rendering {
  context ??= vm.createContext({});
  context.run = () =>
    new Template(`{% set range = bounded_range %}\n${source}`).render({ ...variables, bounded_range: boundedRange });
  try {
    return { text: limited.runInContext(context, { timeout: TIME_LIMIT_MS }) as string };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      return { error: 'The chat template did not finish within a second, and was stopped.' };
    return { error: `The chat template failed: ${visible(shorten(message, 300))}` };
  }
}

export const renderTemplate = (source: string, variables: Record<string, unknown>): Rendering => {
  const key = JSON.stringify([source, variables]);
  const rendering = remembered.get(key) ?? renderAnew(source, variables);
  if (remembered.size === REMEMBERED) remembered.clear();
  remembered.set(key, rendering);
  return rendering;
};
