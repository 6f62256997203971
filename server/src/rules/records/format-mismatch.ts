import { templateFor } from '../../analysis/chat/chat';
import { firstTrainedIn } from '../../analysis/dataset/example';
import { quote } from '../../text/wording';
import { type Rule } from '../rule';
import { quoteUpTo } from './wording';

const QUESTION_SIGN =
  /(^|>)\s*(<[|｜](user|system|im_start|start_header_id|start|User)[|｜]>|<start_of_turn>|\[INST\]|#{2,3} ?(Instruction|Human|User|Question)\b|Below is an instruction|(USER|Human): )/m;
const REPLY_SIGN =
  /<[|｜](assistant|Assistant)[|｜]>|(<\|(im_start|start_header_id|start)\|>|<start_of_turn>)(assistant|model)|\[\/INST\]|#{2,3} ?(Response|Assistant|Answer):?|\b(ASSISTANT|Assistant):/;
/** In tokens. A chat in another format shows it at once and at the start of a line, and a text that only speaks of one seldom does. */
const START = 24;

export const formatMismatch: Rule = {
  name: 'format-mismatch',
  severity: 'warning',
  when: "The model has a chat template, and the rows hold prompts in another format, or another model's markers in pieces. In rows of token IDs, any masked prompt without the template's markers counts.",
  quiet: 'Plain text with no mask and no marker, as in pretraining; a model with no template.',
  harm: ['is in another format', 'are in another format'],
  checkExamples(examples, run) {
    const { signs, habits } = run;
    const { header, folder } = signs;
    if (header === undefined) return undefined;
    for (const example of examples) {
      const { ids, survey, madeBy } = example;
      if ((madeBy === 'script' ? example.replies() : signs.repliesIn(ids, survey)).length > 0) continue;
      const [sign] =
        (QUESTION_SIGN.test(signs.decode(ids.subarray(0, START))) && REPLY_SIGN.exec(signs.decode(ids))) || [];
      const isForeign = sign !== undefined && !templateFor(folder)?.source.includes(sign);
      const start = madeBy === 'script' && !habits?.followTemplate && !habits?.areBlocks ? firstTrainedIn(example) : -1;
      const hasMarkers = () =>
        survey.notable.some(
          (index) => index > 0 && index < start && signs.isAdded(ids[index]) && !signs.closers.has(ids[index] ?? NaN),
        );
      if (!isForeign && (start < 2 || hasMarkers())) continue;
      return {
        fact: `A reply follows ${isForeign ? quote(sign) : quoteUpTo(run, example, start)}, but this model's chat template writes ${quote(header)}, so it will be served in a format that it was not trained in.`,
        remedy:
          madeBy === 'trl'
            ? 'Write the rows as "messages", or give the model a template that prints your format.'
            : 'Where your script formats the prompt, call tokenizer.apply_chat_template(), or give the model a template that prints your format.',
        explainsRest: madeBy === 'script',
      };
    }
    return undefined;
  },
};
