// Runs in a process of its own, since a panic in the Rust library takes its process down.
import type { Tokenizer } from 'tokenizers';
import type { Encoding, LibraryFailure, ProbeKinds } from '../folder/probes';
import { decode } from '../text/utf8';

export type LibraryRequest =
  | ({ kind: 'trial' } & ProbeKinds['trial']['question'])
  /** `json` is sent only when it has changed. */
  | { kind: 'encode'; json?: (string | Uint8Array)[]; text: string; addSpecialTokens: boolean };

/** `loaded` comes first, so that a crash after it is known to be one of encoding. */
export type LibraryReply = { encodings: Encoding[] } | LibraryFailure | 'loaded';

const starting = import('tokenizers').catch((error: Error) => error);
let kept: Tokenizer | undefined;

async function encodeWith(tokenizer: Tokenizer, text: string, addSpecialTokens: boolean): Promise<Encoding> {
  const encoded = await tokenizer.encode(text, null, { addSpecialTokens });
  const bare = addSpecialTokens ? await tokenizer.encode(text, null, { addSpecialTokens: false }) : encoded;
  const offsets = encoded.getOffsets() as [number, number][];
  return {
    ids: encoded.getIds(),
    tokens: encoded.getTokens(),
    offsets,
    decoded: await tokenizer.decode(bare.getIds(), false),
  };
}

async function answer(request: LibraryRequest): Promise<LibraryReply> {
  const library = await starting;
  if (library instanceof Error)
    return {
      when: 'starting',
      error: `the native tokenizers library does not load on ${process.platform}-${process.arch}: ${library.message.split('\n')[0]}`,
    };
  let when: LibraryFailure['when'] = 'loading';
  try {
    const { json } = request;
    const tokenizer =
      json === undefined
        ? kept!
        : library.Tokenizer.fromString(
            [json]
              .flat()
              .map((part) => (typeof part === 'string' ? part : decode(part)))
              .join(''),
          );
    tokenizer.disablePadding();
    await new Promise((resolve) => process.send!('loaded', resolve));
    when = 'encoding';
    if (request.kind === 'encode') {
      (kept = tokenizer).disableTruncation();
      return { encodings: [await encodeWith(tokenizer, request.text, request.addSpecialTokens)] };
    }
    const { texts, alsoPair = false } = request;
    if (alsoPair) await tokenizer.encode(texts[0]!, 'b');
    return { encodings: await Promise.all(texts.map((text) => encodeWith(tokenizer, text, alsoPair))) };
  } catch (error) {
    return { when, error: (error as Error).message };
  }
}

process.on('message', (request: LibraryRequest) => void answer(request).then((reply) => process.send!(reply)));
process.on('disconnect', () => process.exit());
