import type { Folder } from '../../folder/folder';
import { loadsOf } from '../../loaders/loads';
import { architectureOf } from '../../loaders/models/architectures';
import { isFree } from '../placeholders/families';
import { rolesOf } from '../tokens/catalog';
import { TIED_BY_PEFT } from './adapter';
import { embeddingOf, modelOf, outputModule, SHARED_MODULE, tokenizerOf } from './embedding';
import { rowFault } from './rows';

const MOST_LISTED = 32;

function pythonList(ids: number[]): string | undefined {
  const [first = 0] = ids;
  if (ids.length > 4 && ids.at(-1) === first + ids.length - 1) return `list(range(${first}, ${first + ids.length}))`;
  return ids.length > MOST_LISTED ? undefined : `[${ids.join(', ')}]`;
}

export const isNamedLikePad = (content: string): boolean => /^\W*pad(ding)?(_token)?\W*$/i.test(content);

/** The rows of all named tokens that are missing or untrained. A pad token gets no loss. */
export function stillUntrained(folder: Folder): number[] {
  const tokenizer = tokenizerOf(folder);
  const { main } = loadsOf(tokenizer);
  const isUsed = (content: string) =>
    !isFree(tokenizer, content) && !isNamedLikePad(content) && rolesOf(main, content).join() !== 'pad';
  return main.added.tokens
    .values()
    .flatMap(({ content, id }) => (id !== undefined && isUsed(content) && rowFault(folder, id) ? id : []));
}

/** What makes LoRA train these rows, as arguments of PEFT's LoraConfig. It has all others too, so that each advice is the whole. */
export function loraArguments(folder: Folder, rows: number[]): string {
  const model = modelOf(folder);
  const architecture = model && architectureOf(model);
  if (architecture?.embedding.includes(SHARED_MODULE)) {
    const modules = [
      ...architecture.embedding.filter((name) => name !== SHARED_MODULE),
      architecture.output ?? 'lm_head',
    ];
    return `modules_to_save=[${modules.map((name) => `"${name}"`).join(', ')}]`;
  }

  const module = embeddingOf(folder)?.module ?? architecture?.embedding[0] ?? 'embed_tokens';
  const output = outputModule(folder);
  const ids = pythonList([...new Set([...stillUntrained(folder), ...rows])].sort((a, b) => a - b));
  const whole =
    !output && module === TIED_BY_PEFT.embedding
      ? `modules_to_save=["${module}"] with ensure_weight_tying=True`
      : `modules_to_save=["${module}", "${output ?? architecture?.output ?? TIED_BY_PEFT.output}"]`;
  const indices = output ? `{"${module}": ${ids}, "${output}": ${ids}}` : ids;
  return ids ? `trainable_token_indices=${indices}, or ${whole}` : whole;
}
