import { present } from '../text/collections';
import { place, replace } from '../text/span';
import type { Rule } from './rule';

export const savedTruncation: Rule = {
  name: 'saved-truncation',
  severity: 'info',
  when: 'Truncation or padding is saved in `tokenizer.json`.',
  fixes: 'Set it to null.',
  check(folder) {
    const tokenizer = folder.ofKind('tokenizer');
    return (tokenizer?.facts.pipeline?.saved ?? []).map(({ key, value }) => ({
      at: place(present(tokenizer).name, key),
      message: `This ${key.value} is saved in the file. transformers applies it only on request, but servers that use the tokenizers library ${key.value === 'padding' ? 'pad' : 'cut off'} every text. Set it to null unless that is meant.`,
      fixes: [
        {
          title: `Set ${key.value} to null`,
          plan: () => ({ edits: [replace(place(present(tokenizer).name, value), 'null')], intent: { realigns: true } }),
        },
      ],
    }));
  },
};
