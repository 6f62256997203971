import type { Retokenization } from '../analysis/exports/retokenization';
import { FILE } from '../formats/file-kinds';
import type { Export } from '../loaders/llama-cpp/export';
import { quote, visible } from '../text/wording';

/** As the subject of a sentence. */
export const nameExport = ({ file }: Export): string =>
  file === undefined ? 'An export of this folder' : visible(file);

export const COPY_PIECES = `Copy ${FILE.sentencePiece} from the base model into the folder: transformers 5 does not save it.`;

/** What follows the export's name. */
export function describeRetokenization(change: Retokenization): string {
  switch (change.cause) {
    case 'scores':
      return 'has no scores for its tokens, so llama.cpp splits ordinary words otherwise than in training.';
    case 'wrapping':
      return change.role === 'bos'
        ? `has add_bos_token on, and the template prints no ${quote(change.token)}, so llama-server starts every prompt with one that a chat in training lacks.`
        : `has add_eos_token on, so llama-server ends every prompt with ${quote(change.token)}, just where the reply should start.`;
    case 'split':
      return `does not mark ${quote(change.token)} as an added token, so llama.cpp splits it into pieces.`;
    case 'strip':
      return `loses ${change.flag} on ${quote(change.token)}, so llama.cpp keeps the white space that the token took away in training.`;
    case 'space': {
      const where =
        change.token === undefined ? 'before a text' : `after each special token, such as ${quote(change.token)}`;
      return change.isAdded
        ? `makes llama.cpp put a space ${where}, which transformers did not in training.`
        : `makes llama.cpp put no space ${where}, which transformers did in training.`;
    }
  }
}
