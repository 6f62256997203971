// Runs in a process of its own, since a panic in the Rust library takes its process down.
import type { Tokenizer } from 'tokenizers';
import type { ProbeKinds } from '../folder/probes';

export interface EncodeMessage {
  /** Sent only when it has changed. */
  json?: Uint8Array;
  text: string;
  addSpecialTokens: boolean;
}

export type EncodeReply = ProbeKinds['encode']['answer'];

let tokenizer: Tokenizer | undefined;

async function encode({ json, text, addSpecialTokens }: EncodeMessage): Promise<EncodeReply> {
  const library = await import('tokenizers').catch(() => undefined);
  if (!library)
    return {
      error: `Encoding needs the native tokenizers library, which this build lacks for ${process.platform}-${process.arch}. All else works without it.`,
    };
  try {
    if (json) {
      tokenizer = library.Tokenizer.fromString(new TextDecoder().decode(json));
      tokenizer.disablePadding();
      tokenizer.disableTruncation();
    }
    const encoded = await tokenizer!.encode(text, null, { addSpecialTokens });
    const bare = addSpecialTokens ? await tokenizer!.encode(text, null, { addSpecialTokens: false }) : encoded;
    const offsets = encoded.getOffsets() as [number, number][];
    return {
      encoding: {
        ids: encoded.getIds(),
        tokens: encoded.getTokens(),
        offsets,
        decoded: await tokenizer!.decode(bare.getIds(), false),
      },
    };
  } catch (error) {
    return { error: `The tokenizers library raised: ${(error as Error).message}` };
  }
}

process.on('message', (message: EncodeMessage) => void encode(message).then((reply) => process.send!(reply)));
process.on('disconnect', () => process.exit());
