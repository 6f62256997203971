import { bare } from '../text/wording';

/** A user's text as a code span, which Markdown cannot break out of. Spaces at the edges are shown as `␣`. */
export function code(text: string): string {
  const shown = bare(text, 200);
  if (shown === '') return '(empty)';
  const fence = '`'.repeat(1 + Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1 ? `${fence} ${shown} ${fence}` : `${fence}${shown}${fence}`;
}

/** Our own Markdown for a reader that shows none. What stands in a code span is kept as it is. */
export const plainText = (markdown: string): string =>
  markdown.replace(
    /^```\w*\r?\n([^]*?)\r?\n```$|(`+)(?!`)(.+?)(?<!`)\2(?!`)|\[([^\]`]+)\]\([^)]+\)|^\|[-:| ]+\|\n|\*\*/gm,
    (_, block?: string, fence?: string, span?: string, link?: string) =>
      block ?? link ?? (fence && fence.length > 1 ? span?.slice(1, -1) : span) ?? '',
  );
