import { bare } from '../text/wording';

/** A user's text as a code span, which Markdown cannot break out of. Spaces at the edges are shown as `␣`. */
export function code(text: string): string {
  const shown = bare(text, 200);
  if (shown === '') return '(empty)';
  const fence = '`'.repeat(1 + Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1 ? `${fence} ${shown} ${fence}` : `${fence}${shown}${fence}`;
}
