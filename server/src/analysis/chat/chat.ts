import type { Folder } from '../../folder/folder';
import type { Rendering } from '../../folder/probes';
import type { Template } from '../../formats/template';
import { loadsOf } from '../../loaders/loads';
import { allRoles } from '../../loaders/specials';
import { memoize } from '../../text/collections';
import { tokenFinder, type Match } from './template-mentions';

export interface Conversation {
  messages: unknown[];
  tools?: unknown[];
  generationPrompt?: boolean;
}

export function templateFor(folder: Folder, withTools = false): Template | undefined {
  const named = (name: string) => loadsOf(folder).main.templates.findLast((template) => template.name === name);
  return (withTools ? named('tool_use') : undefined) ?? named('default');
}

/** What `apply_chat_template` gives before it tokenizes. */
export function renderChat(folder: Folder, { messages, tools, generationPrompt = false }: Conversation): Rendering {
  const template = templateFor(folder, tools !== undefined);
  if (!template) return { error: 'This folder has no chat template.' };
  if (template.error) return { error: `The chat template does not compile. ${template.error.message}.` };
  const roles = allRoles(loadsOf(folder).main).map(([role, { content }]) => [`${role}_token`, content] as const);
  const variables = {
    ...Object.fromEntries(roles),
    messages,
    tools: tools ?? null,
    documents: null,
    add_generation_prompt: generationPrompt,
  };
  return folder.probe('render', { template: template.source.replace(/\r\n?/g, '\n'), variables })!;
}

const SAMPLE = ['First question', 'First reply', 'Second question', 'Second reply'];

export interface SampleChat {
  text: string;
  /** The added tokens in `text`. */
  markers: Match[];
  /** The token after each of the two replies, where a token follows. */
  turnEnds: string[];
}

/** A conversation of two turns, rendered; nothing if the template will not render it. */
export const sampleChat = memoize((folder: Folder): SampleChat | undefined => {
  if (!templateFor(folder)) return undefined;
  const messages = SAMPLE.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content }));
  const { text } = renderChat(folder, { messages });
  if (text === undefined) return undefined;
  const tokenAfter = (reply: string) => {
    const tail = text.includes(reply) ? text.slice(text.lastIndexOf(reply) + reply.length).trimStart() : '';
    const [first] = tokenFinder(folder)(tail);
    return first?.start === 0 ? first.content : undefined;
  };
  const [last, earlier] = [tokenAfter(SAMPLE[3]!), tokenAfter(SAMPLE[1]!)];
  // With nothing after the last reply, what follows the first one only opens the next turn.
  return {
    text,
    markers: tokenFinder(folder)(text),
    turnEnds: last === undefined ? [] : [...new Set([last, earlier ?? last])],
  };
});
