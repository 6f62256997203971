import type { PageRequests, ToPage } from '../inspector-messages';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const host = acquireVsCodeApi();
const waiting = new Map<number, (result: unknown) => void>();
let nextId = 0;

export function ask<Name extends keyof PageRequests>(
  name: Name,
  params: PageRequests[Name]['params'],
): Promise<PageRequests[Name]['result'] | null> {
  return new Promise((resolve) => {
    waiting.set(++nextId, (result) => resolve(result ?? null));
    host.postMessage({ id: nextId, name, params });
  });
}

export function listen(changed: (tab: string | undefined) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
    if ('changed' in data) return changed(data.tab);
    waiting.get(data.id)?.(data.result);
    waiting.delete(data.id);
  });
}

/** Runs `task` one at a time. Calls that come meanwhile lead to one more run, so typing builds no queue. */
export function coalesced(task: () => Promise<void>): () => void {
  let [running, again] = [false, false];
  async function run(): Promise<void> {
    running = true;
    try {
      do {
        again = false;
        await task();
      } while (again);
    } finally {
      running = false;
    }
  }
  return () => void (running ? (again = true) : run());
}
