// Takes out what marking put in. Each pattern here is the form that `mark-replies.ts` or `split-headers.ts` writes.
import { differingSamples } from '../../analysis/chat/abilities';
import { templateFor } from '../../analysis/chat/chat';
import { marksReplies } from '../../analysis/chat/mask';
import { Sampler, samplerFor } from '../../analysis/chat/sampler';
import { Folder } from '../../folder/folder';
import { parseJinja } from '../../syntax/jinja/parser';
import { statementsIn } from '../../syntax/jinja/walk';
import { isDefined } from '../../text/collections';
import { byStart, type Span } from '../../text/span';
import { type Plan, Refusal } from '../plan';
import { rewrite } from '../template';
import { withoutTag } from './tags';

const tag = (inside: string): string => String.raw`\{%[-+]? ${inside} [-+]?%\}`;
/** White space, and what keeps it from being trimmed. */
const GAP = String.raw`(?:\s|\{\{ '' \}\})*`;
const IF_REPLY = tag(String.raw`if \S+ == 'assistant'`) + tag('generation');
const OTHERWISE = tag('endgeneration') + tag('else');

/** A statement that all roles share, written twice. */
const REPEATED = new RegExp(
  String.raw`(?<opening>${IF_REPLY})${GAP}(?<shared>\{\{[^]*?\}\})${GAP}(?<closing>${OTHERWISE}${GAP}\k<shared>${GAP}${tag('endif')})`,
  'dg',
);

/** A longer stretch that all roles share, captured in a variable. */
const CAPTURED = new RegExp(
  String.raw`(?<opening>${tag(String.raw`set (?<name>\w*turn_text\w*)`)})[^]*?` +
    String.raw`(?<closing>${tag('endset')}${GAP}${IF_REPLY}\{\{ \k<name> \}\}${OTHERWISE}\{\{ \k<name> \}\}${tag('endif')})`,
  'dg',
);

const SEAM = String.raw` \}\}(?:\s*\{\{-|\{\{) `;
const CUTS = new RegExp(
  [
    String.raw`(?: \+ '')?${SEAM}''(?=\s*[+~])`,
    String.raw`(['"])${SEAM}"" ~ \1`,
    String.raw`\[:((\w+)\.split\(.*?\)\[0\] \| length \+ \d+)\]${SEAM}\3\[\2:\]`,
  ].join('|'),
  'g',
);

/** A cut is ours only where a tag stood in it. Elsewhere the user has written two statements. */
function withoutTagAndCut(source: string, span: Span): string {
  const seam = source.slice(0, span.start).trimEnd().length;
  const isHere = (cut: RegExpExecArray) => cut.index < seam && seam < cut.index + cut[0].length;
  const bare = withoutTag(source, span);
  const cut = [...bare.matchAll(CUTS)].find(isHere);
  return cut ? bare.slice(0, cut.index) + bare.slice(cut.index + cut[0].length) : bare;
}

const withoutTags = (source: string, spans: Span[]): string =>
  spans.sort(byStart).reduceRight(withoutTagAndCut, source);

function withoutWrappers(source: string, pattern: RegExp): string {
  const wrappers = [...source.matchAll(pattern)]
    .flatMap(({ indices }) => [indices?.groups?.opening, indices?.groups?.closing].filter(isDefined))
    .map(([start, end]) => ({ start, end }));
  return withoutTags(source, wrappers);
}

/** The template without its `{% generation %}` blocks: the very text that it had, if we marked it. */
export function unmarked(source: string): string {
  if (!marksReplies(parseJinja(source).body)) return source;
  const unwrapped = [CAPTURED, REPEATED].reduce(withoutWrappers, source);
  const blocks = statementsIn(parseJinja(unwrapped).body).flatMap((one) => (one.kind === 'generation' ? one.tags : []));
  return withoutTags(unwrapped, blocks);
}

export function unmarkReplies(folder: Folder): Plan {
  if (!templateFor(folder)) throw new Refusal('This folder has no chat template.');
  const edits = folder.templates.flatMap((template) => {
    if (template.error) throw new Refusal(`The template in ${template.at.file} does not compile. Mend it first.`);
    const source = unmarked(template.source);
    const old = samplerFor(folder, template);
    const { body, error } = parseJinja(source);
    if (error || differingSamples(old, new Sampler(body, old.context)).length > 0)
      throw new Refusal(
        `Without its blocks, the template in ${template.at.file} would print other text. Remove them by hand.`,
      );
    return rewrite(folder, template, source);
  });
  return { edits, notes: [edits.length ? 'The replies are no longer marked.' : 'The template marks no replies.'] };
}
