// Many texts at once, on all cores. It runs in a child, as all use of the library does.
import type { Encoding as NativeEncoding, Tokenizer } from 'tokenizers';
import type { Encoded, Unencoded } from '../analysis/dataset/trainer';
import type { LibraryFailure, WholeTokenizer } from '../folder/probes';
import { runsIn } from '../text/collections';
import { asking, joined } from './library-jobs';

const encodedOf = (native: NativeEncoding): Encoded => ({
  ids: native.getIds(),
  tokenAt: (offset) => native.charToToken(offset) ?? undefined,
  tokens: () => native.getTokens(),
  offsets: () => native.getOffsets() as [number, number][],
});

export class BatchEncoder {
  private static kept: { key: string; encoder: BatchEncoder } | undefined;

  private constructor(private readonly tokenizer: Tokenizer) {
    tokenizer.disableTruncation();
  }

  static async load(whole: WholeTokenizer): Promise<BatchEncoder | LibraryFailure> {
    const { key } = whole;
    if (this.kept?.key === key) return this.kept.encoder;
    const encoder = await asking(
      (library) => library.fromString(joined(whole.json())),
      () => Promise.resolve(),
      (tokenizer) => Promise.resolve(new BatchEncoder(tokenizer)),
    );
    if (encoder instanceof BatchEncoder) this.kept = { key, encoder };
    return encoder;
  }

  /** The library starts at once, so the caller may prepare the next texts meanwhile. */
  async encode(texts: Unencoded[]): Promise<(Encoded | LibraryFailure)[]> {
    const runs = runsIn(texts, (earlier, later) => earlier.isWrapped === later.isWrapped);
    return (await Promise.all(runs.map((run) => this.encodeAlike(run, run[0].isWrapped)))).flat();
  }

  decode(sequences: number[][]): Promise<string[]> {
    return this.tokenizer.decodeBatch(sequences, false);
  }

  /** One text that the library refuses costs only itself. */
  private async encodeAlike(texts: Unencoded[], addSpecialTokens: boolean): Promise<(Encoded | LibraryFailure)[]> {
    try {
      return (
        await this.tokenizer.encodeBatch(
          texts.map(({ text }) => text),
          { addSpecialTokens },
        )
      ).map(encodedOf);
    } catch (error) {
      if (texts.length === 1) return [{ when: 'encoding', error: (error as Error).message }];
      return (await Promise.all(texts.map((text) => this.encodeAlike([text], addSpecialTokens)))).flat();
    }
  }
}
