// What the core cannot work out by itself. It asks the host, and stays pure and synchronous.

/** What the Rust library gives. Offsets count code points. */
export interface Encoding {
  ids: number[];
  tokens: string[];
  offsets: [number, number][];
  decoded: string;
}

/** `starting`: the library could not be asked, and `error` ends a sentence that says why. */
export interface LibraryFailure {
  when: 'starting' | 'loading' | 'encoding';
  error: string;
}

/** A tokenizer.json that may be large. `key` stands for its content. */
export interface WholeTokenizer {
  key: string;
  /** Its parts, in order. */
  json(): (string | Uint8Array)[];
}

export interface ProbeKinds {
  /** Loads a small tokenizer.json and encodes with it. `alsoPair` takes it through its post-processor too. */
  trial: {
    question: { json: string; texts: string[]; alsoPair?: boolean };
    answer: { encodings: Encoding[] } | LibraryFailure;
  };
  encode: {
    question: { tokenizer: WholeTokenizer; text: string; addSpecialTokens: boolean };
    answer: { encoding: Encoding } | LibraryFailure;
  };
}

/** A slow answer comes as a promise that never rejects. Once it has arrived, the same question gets it at once. */
export type SlowProbes = {
  [Kind in keyof ProbeKinds]: (
    question: ProbeKinds[Kind]['question'],
  ) => ProbeKinds[Kind]['answer'] | Promise<ProbeKinds[Kind]['answer']>;
};

export interface HostFacts {
  sha256(text: string): string;
  /** The time, for templates that print it. */
  now(): Date;
  /** Why a trial of this snapshot went unanswered, if one did. */
  trouble(): string | undefined;
}

export type Probes = SlowProbes & HostFacts;
