import type { Folder } from '../../folder/folder';
import { hasItems } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { sampledTemplate } from './sampler';
import { SAID, TWO_TURNS } from './samples';
import { type Match, tokenFinder } from './template-mentions';

export interface SampleChat {
  text: string;
  /** The added tokens in `text`. */
  markers: Match[];
  /** The tokens that close a reply. Stopping on any of them ends it; the usual one comes first. */
  turnEnds: string[];
}

/** A conversation of two turns, rendered; nothing if the template will not render it. */
export const sampleChat = memoize((folder: Folder): SampleChat | undefined => {
  const sampler = sampledTemplate(folder)?.sampler;
  const text = sampler?.render(TWO_TURNS).text;
  if (!sampler || text === undefined) return undefined;
  const tokensAfter = (said: string) => leadingTokens(folder, sampler.after(said, TWO_TURNS) ?? '');
  return {
    text,
    markers: tokenFinder(folder)(text),
    turnEnds: turnEnds(tokensAfter(SAID.nextReply), tokensAfter(SAID.reply), tokensAfter(SAID.question)),
  };
});

/** The tokens that a text starts with, up to the first thing that is neither a token nor white space. */
function leadingTokens(folder: Folder, text: string): string[] {
  const matches = tokenFinder(folder)(text);
  const broken = matches.findIndex(({ start }, index) => text.slice(matches[index - 1]?.end ?? 0, start).trim() !== '');
  return matches.slice(0, broken < 0 ? undefined : broken).map(({ content }) => content);
}

function turnEnds(afterLast: string[], afterEarlier: string[], afterQuestion: string[]): string[] {
  // With nothing after the last reply, what follows the first one only opens the next turn.
  if (!hasItems(afterLast)) return [];
  // Some templates close the reply, and then the turn as they close every other.
  const afterBoth = afterLast.filter((token, index) => token === afterEarlier[index]);
  const usual = afterBoth.filter((token) => token === afterQuestion[0]);
  return [...new Set([...usual, afterLast[0], ...afterEarlier.slice(0, 1), ...afterBoth])];
}
