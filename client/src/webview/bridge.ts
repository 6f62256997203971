import type { ShownRecord, TokenFilter } from '../../../server/src/protocol/messages';
import type { OldFolder, PageRequests, Shown, ToPage, WantedPreview } from '../inspector-messages';

/** What outlasts a reload. */
interface Kept extends Partial<Shown> {
  tab?: string;
  old?: OldFolder;
  row?: ShownRecord;
  search?: { query: string; filter: TokenFilter };
  playground?: {
    mode: string;
    target: string;
    text: string;
    conversation: string;
    withStages: boolean;
    addSpecialTokens: boolean;
  };
}

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

const host = acquireVsCodeApi();
const waiting = new Map<number, (result: unknown) => void>();
let nextId = 0;

export const kept: Kept = host.getState() ?? {};
export const keep = (change: Kept): void => host.setState(Object.assign(kept, change));

export function ask<Name extends keyof PageRequests>(
  name: Name,
  params: PageRequests[Name]['params'],
): Promise<PageRequests[Name]['result'] | null> {
  return new Promise((resolve) => {
    waiting.set(++nextId, (result) => resolve(result ?? null));
    host.postMessage({ id: nextId, name, params });
  });
}

export function listen(changed: (shown: Shown, preview: WantedPreview) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
    if ('shown' in data) return changed(data.shown, data.preview);
    waiting.get(data.id)?.(data.result);
    waiting.delete(data.id);
  });
}

/** Runs `task` one at a time. Calls that come meanwhile lead to one more run, so typing builds no queue. */
export function coalesced(task: () => Promise<void>): () => void {
  let running = false;
  let again = false;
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
