import { isFree } from '../../analysis/placeholders/families';
import { modelEmbedding, modelOutput } from '../../analysis/weights/embedding';
import { FILE } from '../../formats/file-kinds';
import { loadsOf } from '../../loaders/loads';
import { booleanOf } from '../../syntax/json/nodes';
import { place, replace } from '../../text/span';
import type { Rule } from '../rule';

const MOST_COMPARED = 256;

export const tiedHead: Rule = {
  name: 'tied-head',
  severity: 'warning',
  when: '`tie_word_embeddings` is true, but the weights hold an output layer that differs from the embedding, as after merging an adapter that trained both. transformers 4 throws that layer away.',
  quiet: 'The rows that were read are equal.',
  fixes: 'Write false.',
  check(folder) {
    const setting = folder.setting('modelConfig', 'tie_word_embeddings');
    const input = booleanOf(setting) ? modelEmbedding(folder) : undefined;
    const output = input && modelOutput(folder);
    if (!setting || !input || !output || input.tensor.dtype !== output.tensor.dtype) return [];
    const named = loadsOf(folder)
      .shown.added.tokens.values()
      .filter(({ content }) => !isFree(folder, content));
    const ids = [...named.slice(-MOST_COMPARED).flatMap(({ id }) => id ?? []), ...input.sample];
    if (!ids.some((id) => input.differsFrom(output, id))) return [];

    const at = place(FILE.modelConfig, setting);
    return [
      {
        at,
        message: `tie_word_embeddings is true, but ${output.file.name} holds a ${output.module} that differs from the embedding. transformers 4 puts the embedding in its place, so what ${output.module} has learnt is lost. Write false.`,
        fixes: [{ title: 'Write false', plan: () => ({ edits: [replace(at, 'false')] }) }],
      },
    ];
  },
};
