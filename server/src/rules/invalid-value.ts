import { refusedValues } from './support/refused-values';
import { tripping } from '../loaders/reading-files';
import type { Rule } from './rule';
import { modelValueDrafts } from './support/model-values';
import { problemDrafts, valueDrafts } from './support/reporting';

export const invalidValue: Rule = {
  name: 'invalid-value',
  severity: 'error',
  when: "A type, a missing field or a key makes a loader raise: anywhere in `tokenizer.json`, regular expressions included; in a setting that the class refuses; or in a token ID or a size of the model's configs. An entry of `added_tokens_decoder` without `content` is passed over. So does a SentencePiece model that the class reads, if it is cut off or empty.",
  quiet: 'No loader reads the value, as with a role that another file overrides.',
  fixes:
    'Safe where the meaning is plain: add `__type`; add, retype or remove the field. For an ID that is no number, write the one that the other files or its neighbours show; for a lost `content`, the text that the other files have.',
  check: (folder) => [
    ...valueDrafts(folder, ({ skew, isSharedId }) => !skew && !isSharedId),
    ...modelValueDrafts(folder),
  ],
  askLibrary(folder) {
    const refused = refusedValues(folder);
    return problemDrafts(folder, ({ vocabularyFiles, parsers }) =>
      vocabularyFiles[0] === folder.nameOf('tokenizer') ? tripping(refused, parsers) : [],
    );
  },
};
