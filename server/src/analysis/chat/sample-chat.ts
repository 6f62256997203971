import type { Folder } from '../../folder/folder';
import { memoize } from '../../text/collections';
import { sampledTemplate } from './sampler';
import { SAID, TWO_TURNS } from './samples';
import { tokenFinder, type Match } from './template-mentions';

export interface SampleChat {
  text: string;
  /** The added tokens in `text`. */
  markers: Match[];
  /** The token after each of the two replies, where a token follows. */
  turnEnds: string[];
}

/** A conversation of two turns, rendered; nothing if the template will not render it. */
export const sampleChat = memoize((folder: Folder): SampleChat | undefined => {
  const sampler = sampledTemplate(folder)?.sampler;
  const text = sampler?.render(TWO_TURNS).text;
  if (text === undefined) return undefined;
  const tokenAfter = (reply: string) => {
    const [first] = tokenFinder(folder)(sampler!.after(reply, TWO_TURNS)?.trimStart() ?? '');
    return first?.start === 0 ? first.content : undefined;
  };
  const [last, earlier] = [tokenAfter(SAID.nextReply), tokenAfter(SAID.reply)];
  // With nothing after the last reply, what follows the first one only opens the next turn.
  return {
    text,
    markers: tokenFinder(folder)(text),
    turnEnds: last === undefined ? [] : [...new Set([last, earlier ?? last])],
  };
});
