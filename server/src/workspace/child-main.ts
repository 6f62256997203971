// The program of every child: it does the jobs that `host/child.ts` sends.
import type { Job, Order, Reply } from '../host/child';
import { LIBRARY_JOBS } from '../host/library-jobs';
import { entryOf } from '../text/collections';
import { stackOf } from '../text/errors';

const send = (reply: Reply) => new Promise<void>((resolve) => process.send?.(reply, () => resolve()));

async function run({ job, input }: Order): Promise<Reply> {
  // A child that only asks the library never loads the core.
  const work = entryOf<Job>(LIBRARY_JOBS, job) ?? entryOf<Job>((await import('./jobs')).JOBS, job);
  if (!work) throw new Error(`There is no job "${job}".`);
  return { result: await work(input as never, (news) => send({ news })) };
}

process.on('message', (order: Order) => void run(order).then(send, (error) => send({ stack: stackOf(error) })));
process.on('disconnect', () => process.exit());
