import { Readable } from 'node:stream';
import type { RecordBatch, SourceRecord } from '../analysis/dataset/source-record';
import { Refusal } from '../edits/plan';
import { ChildFailure } from '../host/child';
import type { Refused } from './record-jobs';

// The parent's half of the work on many rows: it reads ahead, while a child answers.

/** After so many rows that end the child, it is not the rows that do it. */
const MOST_DEATHS = 3;

export type AskChild<T> = (jsons: string[]) => Promise<{ answers: T[] } | Refused>;

/** Asks so that a row which takes the library down costs only itself. `onDeath` gives the answer for such a row. */
export function survivingDeaths<T>(
  ask: AskChild<T>,
  onDeath: (reason: string) => T,
): (jsons: string[]) => Promise<T[]> {
  let deaths = 0;
  const giveUp = (reason: string, log?: string) =>
    new Refusal(`The rows could not be encoded, as ${reason}.`, { crash: log });
  return async function answersTo(jsons): Promise<T[]> {
    try {
      const reply = await ask(jsons);
      if ('refusal' in reply) throw new Refusal(reply.refusal);
      return reply.answers;
    } catch (error) {
      if (!(error instanceof ChildFailure)) throw error;
      if (error.panic === undefined) throw giveUp(error.message, error.log);
      if (jsons.length > 1) {
        const half = jsons.length >> 1;
        return [...(await answersTo(jsons.slice(0, half))), ...(await answersTo(jsons.slice(half)))];
      }
      if (jsons.length === 0 || ++deaths > MOST_DEATHS) throw giveUp(`the tokenizers library raised: ${error.panic}`);
      return [onDeath(error.panic)];
    }
  };
}

/** Each batch with its answers, in order. The next is read and handed over before the last is waited for. */
export const answered = <T>(
  batches: AsyncIterable<RecordBatch>,
  answersTo: (records: SourceRecord[]) => Promise<T[]>,
): AsyncIterable<RecordBatch & { answers: T[] }> =>
  Readable.from(batches, { highWaterMark: 1 }).map(
    async (batch: RecordBatch) => ({ ...batch, answers: await answersTo(batch.records) }),
    { concurrency: 2 },
  );
