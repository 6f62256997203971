import { NO_LOSS } from '../../analysis/dataset/example';
import { rowCount } from '../../analysis/weights/embedding';
import { type Rule } from '../rule';
import { inScripts, quoteFrom } from './wording';

export const foreignIds: Rule = {
  name: 'foreign-ids',
  severity: 'error',
  when: 'An ID has no token, or the rows were made with another tokenizer: most of the first ones, decoded and encoded again, give other IDs. It is an error if the embedding has no row for the ID, and else a warning.',
  quiet: 'The IDs differ only where a prompt and a reply were joined; the ID is -200, which stands for an image.',
  harm: ['has foreign IDs', 'have foreign IDs'],
  checkExamples: (examples, run) =>
    inScripts(examples, (own) => {
      const example = run.habits?.foreign ?? own;
      const { tokenless } = example.survey;
      const remedy =
        "Tokenize the data again with this model's tokenizer: check the name in AutoTokenizer.from_pretrained(), and pass load_from_cache_file=False to map(), or delete the prepared folder.";
      const isOfFile = run.habits?.foreign !== undefined;
      if (tokenless === undefined)
        return isOfFile
          ? {
              severity: 'warning',
              isOfFile,
              remedy,
              fact: `These IDs were made by another tokenizer: this model reads them as ${quoteFrom(run, example, 2)}, and would give that text other IDs.`,
            }
          : undefined;
      const { added, folder } = run.signs;
      const raises = tokenless < 0 || tokenless >= (rowCount(folder) ?? added.rows);
      const where = quoteFrom(run, example, Math.max(0, example.ids.indexOf(tokenless) - 4));
      return {
        severity: raises ? 'error' : 'warning',
        isOfFile,
        fact: `No token of this model has the ID ${tokenless}, in ${where}, so ${raises ? 'training raises' : 'a spare row of the embedding is trained'}.`,
        remedy:
          tokenless === NO_LOSS
            ? 'Your script writes -100 into input_ids too: mask a copy of them, as in labels = input_ids.copy().'
            : remedy,
      };
    }),
};
