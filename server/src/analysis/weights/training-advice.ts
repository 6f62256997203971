import type { Folder } from '../../folder/folder';
import { architectureOf } from '../../loaders/models/architectures';
import { firstOf, lastOf } from '../../text/collections';
import { TIED_BY_PEFT } from './adapter';
import { embeddingOf, modelOf, outputModule, SHARED_MODULE } from './embedding';

const MOST_LISTED = 32;

function pythonList(ids: number[]): string | undefined {
  const isRun = ids.length > 4 && lastOf(ids) - firstOf(ids) === ids.length - 1;
  if (isRun) return `list(range(${ids[0]}, ${lastOf(ids) + 1}))`;
  return ids.length > MOST_LISTED ? undefined : `[${ids.join(', ')}]`;
}

/** What makes LoRA train these rows, as arguments of PEFT's LoraConfig. */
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
  const ids = pythonList(rows.toSorted((a, b) => a - b));
  const whole =
    !output && module === TIED_BY_PEFT.embedding
      ? `modules_to_save=["${module}"] with ensure_weight_tying=True`
      : `modules_to_save=["${module}", "${output ?? architecture?.output ?? TIED_BY_PEFT.output}"]`;
  const indices = output ? `{"${module}": ${ids}, "${output}": ${ids}}` : ids;
  return ids ? `trainable_token_indices=${indices}, or ${whole}` : whole;
}
