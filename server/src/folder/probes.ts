// What the core cannot work out by itself. It asks the host, and stays pure and synchronous.
import type { TextFile } from '../formats/text-file';

/** What the Rust library gives. Offsets count code points. */
export interface Encoding {
  ids: number[];
  tokens: string[];
  offsets: [number, number][];
  decoded: string;
}

export interface ProbeKinds {
  /** The time, for templates that print it. */
  now: { question: undefined; answer: Date };
  encode: {
    question: { tokenizer: TextFile; text: string; addSpecialTokens: boolean };
    answer: { encoding: Encoding } | { error: string };
  };
}

/** A slow answer comes as a promise that never rejects. Once it has arrived, the same question gets it at once. */
export type Probes = {
  [Kind in keyof ProbeKinds]: (
    question: ProbeKinds[Kind]['question'],
  ) => ProbeKinds[Kind]['answer'] | Promise<ProbeKinds[Kind]['answer']>;
};
