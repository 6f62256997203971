import { fork, type ChildProcess } from 'node:child_process';
import path from 'node:path';
import type { TextFile } from '../formats/text-file';
import { shorten, visible } from '../text/wording';
import type { EncodeMessage, EncodeReply } from './encoder-child';

const TIME_LIMIT_MS = 60_000;

/** Encodes with the Rust library in a child process, which keeps the last tokenizer loaded. */
export class NativeEncoder {
  private child: ChildProcess | undefined;
  private loaded: WeakRef<object> | undefined;
  private complaint = '';
  private queue: Promise<unknown> = Promise.resolve();

  encode(tokenizer: TextFile, text: string, addSpecialTokens: boolean): Promise<EncodeReply> {
    const reply = this.queue.then(async () => {
      const json = this.loaded?.deref() === tokenizer ? undefined : tokenizer.text.bytes;
      this.loaded = new WeakRef(tokenizer);
      const answer = await this.ask({ json, text, addSpecialTokens });
      if (!('error' in answer)) return answer;
      this.stop();
      return { error: visible(shorten(answer.error, 300)) };
    });
    this.queue = reply;
    return reply;
  }

  /** Frees the loaded tokenizer once the pending requests are answered. */
  release(): void {
    this.queue = this.queue.then(() => this.stop());
  }

  private stop(): void {
    this.child?.kill();
    this.child = this.loaded = undefined;
  }

  private ask(message: EncodeMessage): Promise<EncodeReply> {
    const child = (this.child ??= this.start());
    return new Promise<EncodeReply>((resolve) => {
      const settle = (reply: EncodeReply) => {
        clearTimeout(timer);
        child.off('message', settle).off('close', crashed);
        resolve(reply);
      };
      const crashed = () =>
        settle({
          error: `The tokenizers library panicked: ${/panicked at .*\n(.*)/.exec(this.complaint)?.[1] ?? 'its process ended'}`,
        });
      const timer = setTimeout(
        () => settle({ error: 'The tokenizers library did not answer within a minute.' }),
        TIME_LIMIT_MS,
      );
      child.on('message', settle).on('close', crashed);
      child.send(message, (error) => error && crashed());
    });
  }

  private start(): ChildProcess {
    const child = fork(path.join(__dirname, 'encoder-child.js'), {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      execArgv: [],
    });
    this.complaint = '';
    child.stderr!.on('data', (chunk: Buffer) => (this.complaint = (this.complaint + chunk.toString()).slice(0, 4096)));
    return child.on('error', (error) => (this.complaint = error.message));
  }
}
