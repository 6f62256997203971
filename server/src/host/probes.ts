import type { ProbeKinds, Probes } from '../folder/probes';
import { NativeLibrary } from './library';

const MOST_REMEMBERED = 256;

type Answering<Kind extends keyof ProbeKinds> = ProbeKinds[Kind]['answer'] | Promise<ProbeKinds[Kind]['answer']>;

/** Answers the core's probes, and remembers the latest answers. */
export class HostProbes implements Probes {
  readonly library = new NativeLibrary();
  /** One time for all, so that two renderings can be compared. */
  private started = new Date();
  private readonly trials = new Map<string, Answering<'trial'>>();
  /** Only those of the last tokenizer. */
  private encodings = { key: '', answers: new Map<string, Answering<'encode'>>() };

  now(): Date {
    return this.started;
  }

  trial(question: ProbeKinds['trial']['question']): Answering<'trial'> {
    return remembered(this.trials, JSON.stringify(question), () => this.library.trial(question));
  }

  encode(question: ProbeKinds['encode']['question']): Answering<'encode'> {
    const { tokenizer, text, addSpecialTokens } = question;
    if (this.encodings.key !== tokenizer.key) this.encodings = { key: tokenizer.key, answers: new Map() };
    return remembered(this.encodings.answers, `${addSpecialTokens} ${text}`, async () => {
      const answer = await this.library.encode(question);
      return 'error' in answer ? answer : { encoding: answer.encodings[0]! };
    });
  }

  /** Frees what is held for the sake of later answers, once those under way have arrived. */
  release(): void {
    this.library.release();
    this.started = new Date();
  }
}

function remembered<T>(answers: Map<string, T | Promise<T>>, key: string, ask: () => Promise<T>): T | Promise<T> {
  const answer = answers.get(key) ?? ask().then((arrived) => (answers.set(key, arrived), arrived));
  // The one that was asked for longest ago goes first.
  answers.delete(key);
  if (answers.size >= MOST_REMEMBERED) answers.delete(answers.keys().next().value!);
  answers.set(key, answer);
  return answer;
}
