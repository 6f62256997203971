import { FILE } from '../../formats/file-kinds';
import { type GgufTokenizer } from '../../formats/gguf';
import { count, quote } from '../../text/wording';
import converter from './converter.json';
// Why llama.cpp does not load a GGUF file whose header is whole: see llama-vocab.cpp.

export interface GgufRefusal {
  /** What follows the file's name. */
  fact: string;
  remedy: string;
}

export const LLAMA_CPP_BUILD = converter.build;

const unknown = (what: string, name: string): GgufRefusal => ({
  fact: `has the ${what} ${quote(name)}, which build ${LLAMA_CPP_BUILD} does not know`,
  remedy: 'Run it with the build whose converter made it, or export it again.',
});

/** llama.cpp gives each empty one a name of its own. */
function repeatedToken({ vocabulary }: GgufTokenizer): GgufRefusal | undefined {
  const { entries } = vocabulary;
  const firstWith = new Map<number, number>();
  for (let id = 0; vocabulary.size < entries.count && id < entries.count; id++) {
    const earlier = firstWith.get(entries.first(id));
    if (earlier !== undefined && vocabulary.contentAt(id) !== '')
      return {
        fact: `has ${quote(vocabulary.contentAt(id))} twice, at IDs ${earlier} and ${id}`,
        remedy: "Rename one of them in the model's folder, and export again.",
      };
    firstWith.set(entries.first(id), id);
  }
  return undefined;
}

export function refusalsOf(tokenizer: GgufTokenizer): GgufRefusal[] {
  const { model, preTokenizer, hasMerges, rows, vocabulary } = tokenizer;
  const tokens = vocabulary.entries.count;
  return [
    !converter.models.includes(model) && unknown('kind of tokenizer', model),
    model === 'gpt2' &&
      ![...converter.preTokenizers, ''].includes(preTokenizer) &&
      unknown('pre-tokenizer', preTokenizer),
    (model === 'gemma4' || (model === 'gpt2' && preTokenizer !== 'kimi-k2')) &&
      !hasMerges && {
        fact: 'has no merges',
        remedy: `Export it again with the newest converter, from a folder that has ${FILE.tokenizer}.`,
      },
    repeatedToken(tokenizer),
    rows !== undefined &&
      rows !== tokens && {
        fact: `has ${count(tokens, 'token')}, but ${count(rows, 'row')} in token_embd`,
        remedy: `Make vocab_size in ${FILE.modelConfig} that of the weights, call resize_token_embeddings if tokens lie past it, and export again.`,
      },
  ].flatMap((refused) => refused || []);
}
