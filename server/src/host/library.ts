import type { LibraryFailure, ProbeKinds } from '../folder/probes';
import { shorten, visible } from '../text/wording';
import { Child, ChildFailure, type RunOptions } from './child';
import type { LIBRARY_JOBS } from './library-jobs';

const TIME_LIMIT_SECONDS = 60;

/** The Rust library, in a child that keeps the last whole tokenizer loaded. */
export class NativeLibrary {
  readonly child = new Child<typeof LIBRARY_JOBS>('library.js');

  trial(question: ProbeKinds['trial']['question']): Promise<ProbeKinds['trial']['answer']> {
    return answerOf((options) => this.child.run('trial', question, options));
  }

  encode({ tokenizer, ...rest }: ProbeKinds['encode']['question']): Promise<ProbeKinds['encode']['answer']> {
    return answerOf(async (options) => {
      for (let parts; ; parts = tokenizer.json()) {
        const answer = await this.child.run('encode', { ...rest, key: tokenizer.key, parts }, options);
        if (answer !== 'not-loaded') return answer;
      }
    });
  }
}

async function answerOf<T extends object>(
  ask: (options: RunOptions<'encoding'>) => Promise<T | LibraryFailure>,
): Promise<T | LibraryFailure> {
  let when: LibraryFailure['when'] = 'loading';
  const asFailure = (error: unknown): LibraryFailure => {
    if (!(error instanceof ChildFailure)) throw error;
    // Only a panic says something about the tokenizer. A process may end for other reasons.
    const { panic } = error;
    return panic === undefined
      ? { when: 'starting', error: `the tokenizers library gave no answer: ${error.message}` }
      : { when, error: panic };
  };
  const answer = await ask({ onNews: (stage) => (when = stage), limitSeconds: TIME_LIMIT_SECONDS }).catch(asFailure);
  return 'error' in answer ? { ...answer, error: visible(shorten(answer.error, 300)) } : answer;
}
