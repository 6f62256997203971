import type { Folder } from '../../folder/folder';
import type { Template } from '../../formats/template';
import type { Rendered, Rendering } from '../../syntax/jinja/runtime/render';
import type { Statement } from '../../syntax/jinja/tree';
import { zip } from '../../text/collections';
import { keepLast } from '../../text/keeping';
import type { Place } from '../../text/span';
import { chatContext, type ChatContext, originAt, renderChat, templateFor } from './chat';
import { type Conversation, readConversation } from './conversation';
import { DOCUMENTS, inParts, type Message, SAID, system, TOOLS, TWO_TURNS } from './samples';

/** What a template needs before it prints a chat. */
export interface ChatForm {
  parts?: boolean;
  system?: boolean;
  tools?: boolean;
}

export interface SampleOptions extends ChatForm {
  prompt?: boolean;
  documents?: boolean;
  traces?: boolean;
}

const FORMS: ChatForm[] = [{}, { parts: true }, { system: true }, { tools: true }, { parts: true, system: true }];

export const holdsAll = ({ text }: Rendering, said: string[]): boolean => said.every((part) => text?.includes(part));

/** Renders sample conversations through one template, each only once, in the form that the template needs. */
export class Sampler {
  private readonly renderings = new Map<string, Rendering>();
  private stopped: Rendering | undefined;
  readonly form: ChatForm;

  constructor(
    readonly body: Statement[],
    readonly context: ChatContext,
  ) {
    const said = TWO_TURNS.map(({ content }) => content ?? '');
    this.form =
      FORMS.find((form) => holdsAll(this.renderIn(TWO_TURNS, form), said)) ??
      FORMS.find((form) => !this.renderIn(TWO_TURNS, form).failure) ??
      {};
  }

  render(messages: Message[], options: SampleOptions = {}): Rendering {
    return this.renderIn(messages, { ...this.form, ...options });
  }

  /** What follows the last `said` in a conversation's text. */
  after(said: string, messages: Message[], options?: SampleOptions): string | undefined {
    const { text } = this.render(messages, options);
    return text?.includes(said) ? text.slice(text.lastIndexOf(said) + said.length) : undefined;
  }

  private renderIn(messages: Message[], options: SampleOptions): Rendering {
    // A template that runs away on one sample would cost its whole allowance on each.
    if (this.stopped) return this.stopped;
    const all = options.system && messages[0]?.role !== 'system' ? [system(SAID.system), ...messages] : messages;
    const json = JSON.stringify({
      messages: options.parts ? inParts(all) : all,
      tools: options.tools ? TOOLS : null,
      documents: options.documents ? DOCUMENTS : null,
      add_generation_prompt: options.prompt ?? false,
    });
    const key = `${options.traces} ${json}`;
    const rendering =
      this.renderings.get(key) ??
      renderChat(this.body, this.context, readConversation(json) as Conversation, options.traces);
    this.renderings.set(key, rendering);
    if (rendering.failure?.kind === 'stopped') this.stopped = rendering;
    return rendering;
  }
}

/** A template outlasts the keystrokes in other files, and its samples with it while the roles stay. */
const lastSampler = keepLast(
  ({ body }: Template, now: Date, variables: string[], contents: string[]) =>
    new Sampler(body, { now, tokens: new Map(zip(variables, contents)) }),
);

export function samplerFor(folder: Folder, template: Template): Sampler {
  const { now, tokens } = chatContext(folder);
  return lastSampler(template, now, [...tokens.keys()], [...tokens.values()]);
}

export interface Sampled {
  template: Template;
  sampler: Sampler;
}

/** The template that a chat goes through, if it compiles. */
export function sampledTemplate(folder: Folder, withTools = false): Sampled | undefined {
  const template = templateFor(folder, withTools);
  return template && !template.error ? { template, sampler: samplerFor(folder, template) } : undefined;
}

/** Where the text at an offset comes from. */
export const printedAt = (template: Template, rendered: Rendered, offset: number): Place =>
  template.placeOf(originAt(rendered, offset));
