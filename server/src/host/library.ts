import { fork, type ChildProcess } from 'node:child_process';
import path from 'node:path';
import type { LibraryFailure, ProbeKinds } from '../folder/probes';
import { shorten, visible } from '../text/wording';
import type { LibraryReply, LibraryRequest } from './library-child';

const TIME_LIMIT_MS = 60_000;

type Answer = Exclude<LibraryReply, 'loaded'>;

/** The Rust library in a child process, which keeps the last whole tokenizer loaded. */
export class NativeLibrary {
  private child: ChildProcess | undefined;
  private loadedKey: string | undefined;
  private complaint = '';
  private queue: Promise<unknown> = Promise.resolve();

  /** Lets the process start up while the caller reads its files. */
  start(): ChildProcess {
    if (this.child) return this.child;
    const child = fork(path.join(__dirname, 'library-child.js'), {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      execArgv: [],
    });
    this.complaint = '';
    child.stderr!.on('data', (chunk: Buffer) => (this.complaint = (this.complaint + chunk.toString()).slice(0, 4096)));
    child
      .on('error', (error) => (this.complaint = error.message))
      .on('close', () => this.child === child && this.stop());
    return (this.child = child);
  }

  trial(question: ProbeKinds['trial']['question']): Promise<Answer> {
    return this.inTurn(() => this.ask({ kind: 'trial', ...question }));
  }

  encode({ tokenizer, ...rest }: ProbeKinds['encode']['question']): Promise<Answer> {
    return this.inTurn(async () => {
      const json = this.loadedKey === tokenizer.key ? undefined : tokenizer.json();
      const answer = await this.ask({ kind: 'encode', json, ...rest });
      this.loadedKey = 'error' in answer ? undefined : tokenizer.key;
      return answer;
    });
  }

  /** Ends the process once the pending requests are answered. */
  release(): void {
    void this.inTurn(() => Promise.resolve(this.stop()));
  }

  private inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.queue.then(task);
    this.queue = result;
    return result;
  }

  private stop(): void {
    this.child?.kill();
    this.child = this.loadedKey = undefined;
  }

  private ask(request: LibraryRequest): Promise<Answer> {
    const child = this.start();
    let when: LibraryFailure['when'] = 'loading';
    return new Promise<Answer>((resolve) => {
      const settle = (answer: Answer) => {
        clearTimeout(timer);
        child.off('message', replied).off('close', crashed);
        resolve('error' in answer ? { ...answer, error: visible(shorten(answer.error, 300)) } : answer);
      };
      const replied = (reply: LibraryReply) => (reply === 'loaded' ? (when = 'encoding') : settle(reply));
      const giveUp = (failure: LibraryFailure) => {
        this.stop();
        settle(failure);
      };
      // Only a panic says something about the tokenizer. A process may end for other reasons.
      const crashed = () => {
        const panic = /panicked at .*\n(.*)/.exec(this.complaint)?.[1];
        giveUp(
          panic === undefined
            ? { when: 'starting', error: "the tokenizers library's process ended" }
            : { when, error: panic },
        );
      };
      const timer = setTimeout(
        () => giveUp({ when: 'starting', error: 'the tokenizers library did not answer within a minute' }),
        TIME_LIMIT_MS,
      );
      child.on('message', replied).on('close', crashed);
      child.send(request, (error) => error && crashed());
    });
  }
}
