import type { Folder } from '../../folder/folder';
import { ROLES } from '../../formats/mention';
import type { Template } from '../../formats/template';
import { loadsOf } from '../../loaders/loads';
import { allRoles } from '../../loaders/specials';
import { type Rendered, type Rendering, renderJinja } from '../../syntax/jinja/runtime/render';
import { Str } from '../../syntax/jinja/runtime/str';
import type { Statement } from '../../syntax/jinja/tree';
import { firstReaching } from '../../text/collections';
import type { Span } from '../../text/span';
import type { Conversation } from './conversation';

/** Real templates take a few thousand for a short chat. */
const STEPS = { fixed: 150_000, perCharacter: 40, most: 20_000_000 };

export function templateFor(folder: Folder, withTools = false): Template | undefined {
  const named = (name: string) => loadsOf(folder).main.templates.findLast((template) => template.name === name);
  return (withTools ? named('tool_use') : undefined) ?? named('default');
}

export const hasTools = ({ variables }: Conversation): boolean => variables.get('tools') !== null;

/** What a template has from its folder, whatever the conversation. */
export interface ChatContext {
  /** `eos_token` and its like. */
  tokens: Map<string, string>;
  now: Date;
}

/** With no tokenizer at hand, each role's variable prints a name of its own. */
export const STAND_INS = new Map(ROLES.map((role) => [`${role}_token`, `<|your_${role}_token|>`]));

export const chatContext = (folder: Folder): ChatContext => ({
  tokens:
    folder.subject.kind === 'template'
      ? STAND_INS
      : new Map(allRoles(loadsOf(folder).main).map(([role, { content }]) => [`${role}_token`, content])),
  now: folder.host.now(),
});

/** What `apply_chat_template` gives before it tokenizes. */
export function renderChat(
  body: Statement[],
  { tokens, now }: ChatContext,
  { variables, size }: Conversation,
  traces = false,
): Rendering {
  const roles = [...tokens].map(([name, content]) => [name, new Str(content)] as const);
  const steps = Math.min(STEPS.most, STEPS.fixed + STEPS.perCharacter * size);
  return renderJinja(body, new Map([...roles, ...variables]), { now, steps, traces });
}

/** The part of the template that printed the text at an offset. */
export const originAt = ({ origins }: Rendered, offset: number): Span | undefined =>
  origins[firstReaching(origins, (origin) => origin.end > offset)]?.origin;
