import { isAskedFor } from '../folder/configuration';
import { generatesText } from '../folder/generation';
import { loadsOf } from '../loaders/loads';
import { get, integerOf } from '../syntax/json/nodes';
import { place, replace } from '../text/span';
import type { Draft, Rule } from './rule';

export const savedTruncation: Rule = {
  name: 'saved-truncation',
  severity: 'warning',
  when: 'Truncation or padding is saved in `tokenizer.json`. It is info, but for padding to a fixed length in a model that generates, where you have named `tokenizers` as a target.',
  fixes: 'Set it to null.',
  check(folder) {
    const tokenizer = folder.ofKind('tokenizer');
    if (!tokenizer) return [];
    return (tokenizer.facts.pipeline?.saved ?? []).map(({ key, value }): Draft => {
      const length = integerOf(get(get(value, 'strategy'), 'Fixed')) ?? 0;
      const spoilsPrompts =
        length > 0 && generatesText(folder) && isAskedFor(folder.configuration, loadsOf(folder).library?.target);
      const effect = spoilsPrompts
        ? `pad every prompt to ${length} tokens, and the model then goes on from the padding. Set it to null.`
        : `${key.value === 'padding' ? 'pad' : 'cut off'} every text. Set it to null unless that is meant.`;
      const plan = () => ({ edits: [replace(place(tokenizer.name, value), 'null')], intent: { realigns: true } });
      return {
        at: place(tokenizer.name, key),
        severity: spoilsPrompts ? 'warning' : 'info',
        message: `This ${key.value} is saved in the file. transformers applies it only on request, but servers that use the tokenizers library ${effect}`,
        fixes: [{ title: `Set ${key.value} to null`, plan }],
      };
    });
  },
};
