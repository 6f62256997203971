import type { Folder } from '../../folder/folder';
import { booleanOf } from '../../syntax/json/nodes';
import { GENERIC_CLASS, type ClassChoice } from './class-choice';

/** The class, and those of the config's settings that change how it encodes. */
export function textSettingsOf(folder: Folder, choice: ClassChoice): Map<string, string> | undefined {
  const { name, generic, textSettings, prefixesSpace } = choice;
  if (!name || !folder.nameOf('tokenizerConfig')) return undefined;
  const values = Object.entries({ split_special_tokens: false, ...textSettings }).map(
    ([key, usual]): [string, string] => {
      // A null leaves the choice to the class, which then saves what it chose.
      const chosen = key === 'add_prefix_space' && prefixesSpace === true;
      return [key, String(booleanOf(folder.setting('tokenizerConfig', key)) ?? usual ?? chosen)];
    },
  );
  return new Map([['tokenizer_class', generic ? GENERIC_CLASS : name], ...values]);
}
