import { entryOf } from '../text/collections';
import { stackOf } from '../text/errors';
import type { Job, Order, Reply } from './child';

const send = (reply: Reply) => new Promise<void>((resolve) => process.send?.(reply, () => resolve()));

/** Makes this process a child, which does the jobs that a `Child` sends. */
export function serveJobs(jobs: Record<string, Job>): void {
  async function run({ job, input }: Order): Promise<Reply> {
    const work = entryOf(jobs, job);
    if (!work) throw new Error(`There is no job "${job}".`);
    return { result: await work(input as never, (news) => send({ news })) };
  }
  process.on('message', (order: Order) => void run(order).then(send, (error) => send({ stack: stackOf(error) })));
  process.on('disconnect', () => process.exit());
}
