import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { LibraryFailure, ProbeKinds, Probes } from '../folder/probes';
import { NativeLibrary } from './library';

const MOST_REMEMBERED = 256;

type Answer = ProbeKinds['trial' | 'encode']['answer'];

const isUnanswered = (answer: Answer): answer is LibraryFailure => 'error' in answer && answer.when === 'starting';

/** Answers the core's probes, and remembers the latest answers. */
export class HostProbes {
  readonly library = new NativeLibrary();
  /** One time for all, so that two renderings can be compared. */
  private started = new Date();
  private readonly answers = new LRUCache<string, Answer | Promise<Answer>>({ max: MOST_REMEMBERED });

  /** A failure is remembered for one snapshot only, so the next one asks again. */
  forSnapshot(): Probes {
    const failures = new Map<string, LibraryFailure>();
    let trouble: string | undefined;

    const remembered = <T extends Answer>(key: string, ask: () => Promise<T>) => {
      const known = failures.get(key) ?? this.answers.get(key);
      if (known && !(known instanceof Promise)) return known as T;

      const coming = (known as Promise<T> | undefined) ?? ask();
      this.answers.set(key, coming);
      return coming.then((answer) => {
        if (isUnanswered(answer)) failures.set(key, answer);
        this.answers.set(key, isUnanswered(answer) ? undefined : answer);
        return answer;
      });
    };

    return {
      now: () => this.started,
      sha256: (text) => createHash('sha256').update(text).digest('hex'),
      trouble: () => trouble,
      trial: (question) => {
        const answer = remembered(JSON.stringify(question), () => this.library.trial(question));
        if (!(answer instanceof Promise) && isUnanswered(answer)) trouble = answer.error;
        return answer;
      },
      encode: (question) => {
        const { tokenizer, text, addSpecialTokens } = question;
        return remembered(`${tokenizer.key} ${addSpecialTokens} ${text}`, () => this.library.encode(question));
      },
    };
  }

  /** Frees what is held for the sake of later answers, once those under way have arrived. */
  release(): void {
    this.library.child.release();
    this.started = new Date();
  }
}
