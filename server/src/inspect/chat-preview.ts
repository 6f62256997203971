import { reasoningForm } from '../analysis/chat/abilities';
import { chatContext, hasTools, renderChat, templateFor } from '../analysis/chat/chat';
import { type Conversation, readConversation } from '../analysis/chat/conversation';
import { marksReplies } from '../analysis/chat/mask';
import { printedAt, sampledTemplate } from '../analysis/chat/sampler';
import { ownVariables } from '../analysis/chat/variables';
import type { Folder } from '../folder/folder';
import type { Template } from '../formats/template';
import { describeFailure } from '../phrases/results';
import type { Rendered } from '../syntax/jinja/runtime/render';
import { isTrue } from '../syntax/jinja/runtime/values';
import { firstIndex, itemAt, valueAt } from '../text/collections';
import type { Place, Span } from '../text/span';
import { visible } from '../text/wording';
import type { Note } from './pieces';

/** A stretch of a chat's text with one origin, and one side of the mask. */
export interface ChatPart extends Span {
  at: Place;
  isTrained: boolean;
}

export interface PreviewedChat {
  parts: ChatPart[];
  /** What `{% generation %}` marks, in code points. Null for a template without it. */
  trained: [number, number][] | null;
}

export interface Preview {
  /** What is encoded: the text, or the rendered conversation. */
  text?: string;
  chat?: PreviewedChat;
  notes: Note[];
  /** Why there is no text, or no encoding. */
  error?: string;
  errorAt?: Place;
}

export function previewChat(folder: Folder, json: string, generationPrompt = false): Preview {
  const conversation = readConversation(json, generationPrompt);
  if ('error' in conversation) return { notes: [], error: `The conversation cannot be read. ${conversation.error}` };
  const template = templateFor(folder, hasTools(conversation));
  if (!template) return { notes: [], error: 'This folder has no chat template.' };
  if (template.error)
    return {
      notes: [],
      error: `The chat template does not compile. ${visible(template.error.message)}.`,
      errorAt: template.placeOf(template.error.span),
    };

  const render = (variables: Conversation['variables']) =>
    renderChat(template.body, chatContext(folder), { ...conversation, variables });
  const rendered = render(conversation.variables);
  if (rendered.failure)
    return { notes: [], error: describeFailure(rendered.failure), errorAt: template.placeOf(rendered.failure.span) };

  const ignored = ['tools', 'documents'].filter(
    (name) =>
      isTrue(valueAt(conversation.variables, name)) &&
      render(new Map([...conversation.variables, [name, null]])).text === rendered.text,
  );
  return {
    text: rendered.text,
    chat: { parts: partsOf(template, rendered), trained: marksReplies(template.body) ? rendered.trained : null },
    notes: ignored.map((name) => ({
      level: 'warning',
      message: `The template ignores the ${name} that it was given: the text is the same without them.`,
    })),
  };
}

/** What a form for conversations must offer for this folder's template. */
export function templateInputs(folder: Folder): { switches: string[]; reasoningField: string } {
  const sampler = sampledTemplate(folder)?.sampler;
  const field = sampler && reasoningForm(sampler);
  return {
    switches: sampler ? [...ownVariables(sampler).keys()] : [],
    reasoningField: field && field !== 'content' ? field : 'reasoning_content',
  };
}

function partsOf(template: Template, rendered: Rendered): ChatPart[] {
  const { origins, marked, text } = rendered;
  const cuts = [...new Set([...origins, ...marked].flatMap(({ start, end }) => [start, end]))]
    .filter((cut) => cut <= text.length)
    .sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const start = itemAt(cuts, index);
    return {
      start,
      end,
      at: printedAt(template, rendered, start),
      isTrained: marked.some((span) => span.start <= start && start < span.end),
    };
  });
}

export const partAtOffset = ({ parts }: PreviewedChat, offset: number): ChatPart | undefined =>
  parts[firstIndex(parts.length, (index) => itemAt(parts, index).end > offset)];
