// These run in a child, since a panic in the Rust library takes its process down.
import type { Tokenizer } from 'tokenizers';
import type { Encoding, LibraryFailure, ProbeKinds, WholeTokenizer } from '../folder/probes';
import { once } from '../text/keeping';
import { decode } from '../text/utf8';

/** Tells the parent that a crash from now on is one of encoding. */
type TellLoaded = (stage: 'encoding') => Promise<void>;

interface Encode extends Omit<ProbeKinds['encode']['question'], 'tokenizer'> {
  key: string;
  /** It is large, so it is sent only after the answer `not-loaded`. */
  parts?: ReturnType<WholeTokenizer['json']>;
}

export const joined = (parts: ReturnType<WholeTokenizer['json']>): string =>
  parts.map((part) => (typeof part === 'string' ? part : decode(part))).join('');

let kept: { key: string; tokenizer: Tokenizer } | undefined;

async function encodeWith(tokenizer: Tokenizer, text: string, addSpecialTokens: boolean): Promise<Encoding> {
  const encoded = await tokenizer.encode(text, null, { addSpecialTokens });
  const bare = addSpecialTokens ? await tokenizer.encode(text, null, { addSpecialTokens: false }) : encoded;
  return {
    ids: encoded.getIds(),
    tokens: encoded.getTokens(),
    offsets: encoded.getOffsets() as [number, number][],
    decoded: await tokenizer.decode(bare.getIds(), false),
  };
}

export const loadLibrary = once(() =>
  import('tokenizers').catch(({ message }: Error): LibraryFailure => ({
    when: 'starting',
    error: whyNotLoaded(message),
  })),
);

/** Whatever the library throws is its answer. */
export async function asking<T>(
  load: (library: typeof Tokenizer) => Tokenizer,
  tell: TellLoaded,
  use: (tokenizer: Tokenizer) => Promise<T>,
): Promise<T | LibraryFailure> {
  const library = await loadLibrary();
  if ('error' in library) return library;
  let when: LibraryFailure['when'] = 'loading';
  try {
    const tokenizer = load(library.Tokenizer);
    tokenizer.disablePadding();
    await tell((when = 'encoding'));
    return await use(tokenizer);
  } catch (error) {
    return { when, error: (error as Error).message };
  }
}

function whyNotLoaded(message: string): string {
  const { platform, arch } = process;
  const cause = platform === 'win32' ? "it needs Microsoft's Visual C++ Redistributable" : message.split('\n')[0];
  return `the native tokenizers library does not load on ${platform}-${arch}: ${cause}`;
}

export const LIBRARY_JOBS = {
  trial: ({ json, texts, alsoPair = false }: ProbeKinds['trial']['question'], tell: TellLoaded) =>
    asking(
      (library) => library.fromString(json),
      tell,
      async (tokenizer) => {
        if (alsoPair) await tokenizer.encode(texts[0] ?? '', 'b');
        return { encodings: await Promise.all(texts.map((text) => encodeWith(tokenizer, text, alsoPair))) };
      },
    ),

  encode({ key, parts, text, addSpecialTokens }: Encode, tell: TellLoaded) {
    const loaded = kept?.key === key ? kept.tokenizer : undefined;
    if (!loaded && !parts) return 'not-loaded' as const;
    return asking(
      (library) => loaded ?? library.fromString(joined(parts ?? [])),
      tell,
      async (tokenizer) => {
        kept = { key, tokenizer };
        tokenizer.disableTruncation();
        return { encoding: await encodeWith(tokenizer, text, addSpecialTokens) };
      },
    );
  },
};
