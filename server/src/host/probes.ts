import type { ProbeKinds, Probes } from '../folder/probes';
import type { TextFile } from '../formats/text-file';
import { memoize } from '../text/collections';
import { NativeEncoder } from './encoder';

const MOST_REMEMBERED = 64;

type EncodeAnswer = ProbeKinds['encode']['answer'];

/** Answers the core's probes, and remembers the latest answers. */
export class HostProbes implements Probes {
  /** One time for all, so that two renderings can be compared. */
  private started = new Date();
  private readonly encoder = new NativeEncoder();
  /** A version of a file stands for its content. */
  private readonly encodings = memoize<TextFile, Map<string, EncodeAnswer | Promise<EncodeAnswer>>>(() => new Map());

  now(): Date {
    return this.started;
  }

  encode({
    tokenizer,
    text,
    addSpecialTokens,
  }: ProbeKinds['encode']['question']): EncodeAnswer | Promise<EncodeAnswer> {
    const [answers, key] = [this.encodings(tokenizer), `${addSpecialTokens} ${text}`];
    if (!answers.has(key)) {
      if (answers.size === MOST_REMEMBERED) answers.delete(answers.keys().next().value!);
      const arriving = this.encoder.encode(tokenizer, text, addSpecialTokens).then((answer) => {
        answers.set(key, answer);
        return answer;
      });
      answers.set(key, arriving);
    }
    return answers.get(key)!;
  }

  /** Frees what is held for the sake of later answers, once those under way have arrived. */
  release(): void {
    this.encoder.release();
    this.started = new Date();
  }
}
