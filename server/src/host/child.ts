import { type ChildProcess, fork } from 'node:child_process';
import { on } from 'node:events';
import path from 'node:path';
import { isDefined } from '../text/collections';
import { stackOf } from '../text/errors';

/** Work that a child can do. `tell` passes news to the parent, and settles once it is sent. */
export type Job = (input: never, tell: (news: unknown) => Promise<void>) => unknown;

export interface Order {
  job: string;
  input: unknown;
}

export type Reply = { news: unknown } | { result: unknown } | { stack: string };

export interface RunOptions<News> {
  onNews?: (news: News) => void;
  /** Ends the process, and the run rejects. */
  signal?: AbortSignal;
  /** Counted from when the job's turn has come. */
  limitSeconds?: number;
}

const LONGEST_LOG = 4096;

/** A job that gave no result. Its message ends a sentence, and `log` is what the process wrote or threw. */
export class ChildFailure extends Error {
  constructor(
    message: string,
    readonly log: string,
  ) {
    super(message);
  }

  /** What the Rust library said, if it took the process down. */
  get panic(): string | undefined {
    return /panicked at .*\n(.*)/.exec(this.log)?.[1];
  }
}

class Died extends ChildFailure {}

/** A process that does jobs, one at a time. It starts when it is needed, and again after it has ended. */
export class Child<Jobs extends Record<string, Job>> {
  private process: ChildProcess | undefined;
  private log = '';
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly program: 'child.js' | 'library.js' = 'child.js') {}

  /** A job whose process dies is tried once more: the system may have killed it for lack of memory. */
  run<Name extends keyof Jobs & string>(
    job: Name,
    input: Parameters<Jobs[Name]>[0],
    options: RunOptions<Parameters<Parameters<Jobs[Name]>[1]>[0]> = {},
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const attempt = () => this.ask({ job, input }, options);
    const retry = (error: unknown) => {
      if (error instanceof Died) return attempt();
      throw error;
    };
    return this.inTurn(() => attempt().catch(retry)) as Promise<Awaited<ReturnType<Jobs[Name]>>>;
  }

  /** Lets the process start up while the caller does something else. */
  start(): ChildProcess {
    if (this.process) return this.process;
    const started = fork(path.join(__dirname, this.program), {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      execArgv: [],
      // A child uses no network, and reading these certificates is half of Node's start.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    });
    const note = (text: unknown) => (this.log = (this.log + String(text)).slice(0, LONGEST_LOG));
    this.log = '';
    started.stderr?.on('data', note);
    started.on('error', note).on('close', () => this.process === started && this.stop());
    return (this.process = started);
  }

  /** Ends the process once the jobs that it has are done. */
  release(): void {
    void this.inTurn(() => this.stop());
  }

  private async inTurn<T>(task: () => T | Promise<T>): Promise<T> {
    const earlier = this.queue;
    let endTurn: () => void = () => undefined;
    this.queue = new Promise<void>((resolve) => (endTurn = resolve));
    await earlier;
    try {
      return await task();
    } finally {
      endTurn();
    }
  }

  private stop(): void {
    this.process?.kill();
    this.process = undefined;
  }

  private async ask(order: Order, { onNews, signal, limitSeconds }: RunOptions<unknown>): Promise<unknown> {
    const deadline = limitSeconds === undefined ? undefined : AbortSignal.timeout(1000 * limitSeconds);
    const stopping = AbortSignal.any([signal, deadline].filter(isDefined));
    const child = this.start();
    // A process that cannot take the order is about to close.
    child.send(order, () => undefined);
    try {
      const replies = on(child, 'message', { signal: stopping, close: ['close'] }) as AsyncIterable<[Reply]>;
      for await (const [reply] of replies) {
        if ('result' in reply) return reply.result;
        if ('stack' in reply) throw new ChildFailure('it met a bug of ours', reply.stack);
        onNews?.(reply.news);
      }
    } catch (error) {
      this.stop();
      if (error instanceof ChildFailure || signal?.aborted) throw error;
      const reason = deadline?.aborted ? `it took more than ${limitSeconds} seconds` : 'its process could not be run';
      throw new ChildFailure(reason, stackOf(error));
    }
    const how = child.signalCode ? `was ended by ${child.signalCode}` : `ended with status ${child.exitCode}`;
    throw new Died(`its process ${how}`, this.log);
  }
}
