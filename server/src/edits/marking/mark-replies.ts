import { ALL_SAMPLES, differingSamples } from '../../analysis/chat/abilities';
import { originAt, templateFor } from '../../analysis/chat/chat';
import { marksReplies, maskedHeader, maskProblem, type MaskProblem } from '../../analysis/chat/mask';
import { holdsAll, sampledTemplate, Sampler, samplerFor } from '../../analysis/chat/sampler';
import { ONE_TURN, SAID, TWO_TURNS } from '../../analysis/chat/samples';
import { turnsOf } from '../../analysis/chat/turns';
import { visitsOf } from '../../analysis/chat/wanted-mask';
import { type CommandNames } from '../../folder/audience';
import type { Folder } from '../../folder/folder';
import type { Template } from '../../formats/template';
import { loadsOf } from '../../loaders/loads';
import { describeFailure } from '../../phrases/results';
import { parseJinja } from '../../syntax/jinja/parser';
import type { Rendered } from '../../syntax/jinja/runtime/render';
import { uniqueBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import type { Span } from '../../text/span';
import { capitalized, quote } from '../../text/wording';
import { type Plan, Refusal } from '../plan';
import { rewrite } from '../template';
import { type Region, regionsOf } from './regions';
import { splitTexts, withOutputsSplit } from './split-headers';
import { wrapped } from './tags';
import { unmarked } from './unmark';

/** A shared statement up to this long is written twice. A longer stretch is captured in a variable. */
const LONGEST_REPEATED = 120;

const priceOfMarks = ({ unmarkReplies }: CommandNames): string =>
  `TRL and Ollama know a stock template by its exact text, and no longer recognise this one: TRL will not swap in its own training template, and Ollama will not choose the stop tokens. Before you publish or export, take the marks out with ${unmarkReplies}.`;

/** Why a template cannot be marked, and the part of it that resists. */
class Resistance extends Error {
  constructor(
    message: string,
    readonly source: string,
    readonly span?: Span,
  ) {
    super(message);
  }
}

function withBlock(source: string, region: Region): string {
  const { statements, sharedBy, start, end } = region;
  const role = source.includes(`${sharedBy}.role`) ? `${sharedBy}.role` : `${sharedBy}['role']`;
  const ifReply = `{% if ${role} == 'assistant' %}{% generation %}`;
  const name =
    ['turn_text', 'marked_turn_text'].find((candidate) => !source.includes(candidate)) ?? `turn_text_${start}`;
  const isShort = statements.length === 1 && statements[0]?.kind === 'output' && end - start <= LONGEST_REPEATED;
  const [opening, closing] =
    sharedBy === undefined
      ? [['{% generation %}'], ['{% endgeneration %}']]
      : isShort
        ? [[ifReply], ['{% endgeneration %}{% else %}', source.slice(start, end), '{% endif %}']]
        : [
            [`{% set ${name} %}`],
            ['{% endset %}', `${ifReply}{{ ${name} }}{% endgeneration %}{% else %}{{ ${name} }}{% endif %}`],
          ];
  const result = wrapped(source, region, opening, closing);
  if (result === undefined)
    throw new Resistance('a tag here would change the white space that is printed', source, region);
  return result;
}

function marked(original: string, old: Sampler): string {
  const traced = (source: string, body = parseJinja(source).body) => ({
    source,
    body,
    visits: visitsOf(new Sampler(body, old.context)),
  });
  const plain = traced(unmarked(original));
  const { source, body, visits } = traced(withOutputsSplit(plain.source, plain.body, plain.visits));
  splitTexts(source, body, visits);
  const result = regionsOf(source, body, traced(source, body).visits).reduceRight(withBlock, source);
  prove(result, old);
  return result;
}

const WRONG: Record<MaskProblem['kind'], string> = {
  reply: 'the reply is printed where no block can be put around it alone, such as in a macro or after the loop',
  closer: "the reply's closing token is printed where no block can be put around it alone",
  question: "one statement prints a reply together with another role's text",
};

/** No sample's text may change, and each must get a right mask. */
function prove(source: string, old: Sampler): void {
  const { body, error } = parseJinja(source);
  if (error) throw new Resistance(`a block cannot stand here: ${error.message}`, source, error.span);
  const now = new Sampler(body, old.context);
  const [changed] = differingSamples(old, now);
  if (changed) throw new Resistance(`a block would change the text of a chat with ${changed}`, source);
  const wrong = firstMaskProblem(now);
  if (wrong) throw new Resistance(WRONG[wrong.problem.kind], source, originAt(wrong.rendered, wrong.problem.offset));
}

function firstMaskProblem(sampler: Sampler): { problem: MaskProblem; rendered: Rendered } | undefined {
  for (const { messages, options } of ALL_SAMPLES) {
    const rendered = sampler.render(messages, options);
    const problem = rendered.failure ? undefined : maskProblem(rendered, turnsOf(sampler)?.closer);
    if (problem) return { problem, rendered: rendered as Rendered };
  }
  return undefined;
}

/** Whether the mask takes in the role's header, and marking anew would leave it out. */
export const canUnmaskHeader = memoize((template: Template, sampler: Sampler): boolean => {
  if (!maskedHeader(sampler)) return false;
  try {
    return !maskedHeader(new Sampler(parseJinja(marked(template.source, sampler)).body, sampler.context));
  } catch (error) {
    if (error instanceof Resistance) return false;
    throw error;
  }
});

/** The source with its replies marked; the same if they are already. */
export function markedSource(folder: Folder, template: Template): string {
  const sampler = samplerFor(folder, template);
  const plain = sampler.render(TWO_TURNS);
  const refusal = (reason: string) => new Refusal(`The replies in ${template.at.file} cannot be marked. ${reason}`);
  if (template.error) throw refusal('The template does not compile.');
  if (plain.failure) throw refusal(describeFailure(plain.failure));
  if (!holdsAll(plain, [SAID.nextReply])) throw refusal('The template prints no reply.');
  if (marksReplies(template.body) && !firstMaskProblem(sampler) && !canUnmaskHeader(template, sampler))
    return template.source;
  try {
    return marked(template.source, sampler);
  } catch (error) {
    if (!(error instanceof Resistance)) throw error;
    const part = error.span && error.source.slice(error.span.start, error.span.end);
    const offset = part ? template.source.indexOf(part) : -1;
    const line =
      offset < 0
        ? ''
        : ` on line ${folder.textOf(template.at.file).positionAt(template.spanOf({ start: offset, end: offset }).start).line + 1}`;
    throw refusal(part ? `At ${quote(part)}${line}, ${error.message}.` : `${capitalized(error.message)}.`);
  }
}

/** Puts `{% generation %}` around the replies, in every template that tokenizers use and in its copies. */
export function markReplies(folder: Folder): Plan {
  const main = templateFor(folder);
  if (!main) throw new Refusal('This folder has no chat template.');
  const notes: string[] = [];
  const edits = uniqueBy([main, ...loadsOf(folder).main.templates], ({ source }) => source).flatMap((template) => {
    try {
      const source = markedSource(folder, template);
      return folder.templates
        .filter((copy) => copy.source === template.source)
        .flatMap((copy) => rewrite(folder, copy, source));
    } catch (error) {
      if (!(error instanceof Refusal) || template === main) throw error;
      notes.push(`The template ${quote(template.name)} is left as it is. ${error.message}`);
      return [];
    }
  });
  if (edits.length === 0) return { edits, notes: ['The replies are marked already.', ...notes] };
  return {
    edits,
    notes: [
      'The replies are marked. Chats come out as the same text as before.',
      priceOfMarks(folder.commands),
      ...notes,
    ],
    review: trainedNote,
  };
}

function trainedNote(after: Folder): string[] {
  const rendered = sampledTemplate(after)?.sampler.render(ONE_TURN);
  const trained =
    rendered && !rendered.failure
      ? rendered.marked.map(({ start, end }) => rendered.text.slice(start, end)).join('')
      : '';
  return trained ? [`For the reply ${quote(SAID.reply)}, the mask holds ${quote(trained)}.`] : [];
}
