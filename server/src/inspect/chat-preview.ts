import { reasoningForm } from '../analysis/chat/abilities';
import { chatContext, hasTools, renderChat, templateFor } from '../analysis/chat/chat';
import { type Conversation, readConversation, readJsonValue } from '../analysis/chat/conversation';
import { marksReplies } from '../analysis/chat/mask';
import { printedAt, sampledTemplate } from '../analysis/chat/sampler';
import { ownVariables } from '../analysis/chat/variables';
import type { Folder } from '../folder/folder';
import { Template } from '../formats/template';
import { loadsOf } from '../loaders/loads';
import { describeFailure } from '../phrases/results';
import type { Rendered } from '../syntax/jinja/runtime/render';
import { Dict, isTrue } from '../syntax/jinja/runtime/values';
import { firstReaching, neighbours } from '../text/collections';
import { memoize } from '../text/keeping';
import type { Place, Span } from '../text/span';
import { encode } from '../text/utf8';
import { quote, visible } from '../text/wording';
import type { Note } from './pieces';

/** A stretch of a chat's text with one origin, and one side of the mask. */
export interface ChatPart extends Span {
  at: Place;
  isTrained: boolean;
}

export interface PreviewedChat {
  text: string;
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

export interface ChatInput {
  /** As JSON, so that its numbers keep their spelling and its keys their order. */
  conversation: string;
  generationPrompt?: boolean;
  /** One of the folder's templates, in place of the one that transformers would choose. */
  templateName?: string;
  /** A template from outside the folder. Places in it have no file. */
  templateSource?: string;
}

function chosenTemplate(
  folder: Folder,
  { templateName, templateSource }: ChatInput,
  withTools: boolean,
): Template | undefined {
  if (templateSource === undefined)
    return (
      loadsOf(folder).main.templates.findLast(({ name }) => name === templateName) ?? templateFor(folder, withTools)
    );
  const bytes = encode(templateSource);
  return new Template('default', templateSource, { at: { file: '', start: 0, end: bytes.length }, quoting: [], bytes });
}

function whyNoTemplate(folder: Folder): string {
  const broken = folder.documents.find(({ facts }) => !facts.whole);
  return broken
    ? `${broken.name} cannot be read, and may hold the chat template. Mend it first: see its findings.`
    : 'This folder has no chat template.';
}

/** The keys beside "messages" that are meant for apply_chat_template, and do not reach it here. */
function unheededKeys(folder: Folder, json: string): Note[] {
  const warning = (message: string): Note => ({ level: 'warning', message });
  const keys = ['continue_final_message', ...templateInputs(folder).switches].filter((key) =>
    json.includes(`"${key}"`),
  );
  const read = keys.length > 0 ? readJsonValue(json) : undefined;
  const given = read && 'value' in read && read.value instanceof Dict ? read.value : undefined;
  return keys
    .filter((key) => given?.field(key) !== undefined)
    .map((key) =>
      warning(
        key === 'continue_final_message'
          ? 'continue_final_message has no effect here. In transformers it cuts the text off after the content of the last message.'
          : `${quote(key)} has no effect beside "messages". Put it inside "chat_template_kwargs".`,
      ),
    );
}

export function previewChat(folder: Folder, input: ChatInput): Preview {
  const conversation = readConversation(input.conversation, input.generationPrompt);
  if ('error' in conversation) return { notes: [], error: `The conversation cannot be read. ${conversation.error}` };
  const template = chosenTemplate(folder, input, hasTools(conversation));
  if (!template) return { notes: [], error: whyNoTemplate(folder) };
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
      isTrue(conversation.variables.get(name) ?? null) &&
      render(new Map([...conversation.variables, [name, null]])).text === rendered.text,
  );
  return {
    text: rendered.text,
    chat: {
      text: rendered.text,
      parts: partsOf(template, rendered),
      trained: marksReplies(template.body) ? rendered.trained : null,
    },
    notes: [
      ...ignored.map((name): Note => ({
        level: 'warning',
        message: `The template ignores the ${name} that it was given: the text is the same without them.`,
      })),
      ...unheededKeys(folder, input.conversation),
      ...(input.templateName === template.name
        ? [
            {
              level: 'info',
              message: `This is the template ${quote(template.name)}, from ${template.at.file}.`,
            } as const,
          ]
        : []),
    ],
  };
}

/** What a form for conversations must offer for this folder's template. */
export const templateInputs = memoize((folder: Folder): { switches: string[]; reasoningField: string } => {
  const sampler = sampledTemplate(folder)?.sampler;
  const field = sampler && reasoningForm(sampler);
  return {
    switches: sampler ? [...ownVariables(sampler).keys()] : [],
    reasoningField: field && field !== 'content' ? field : 'reasoning_content',
  };
});

function partsOf(template: Template, rendered: Rendered): ChatPart[] {
  const { origins, marked, text } = rendered;
  const cuts = [...new Set([...origins, ...marked].flatMap(({ start, end }) => [start, end]))]
    .filter((cut) => cut <= text.length)
    .sort((a, b) => a - b);
  return neighbours(cuts).map(([start, end]) => ({
    start,
    end,
    at: printedAt(template, rendered, start),
    isTrained: marked.some((span) => span.start <= start && start < span.end),
  }));
}

export const partAtOffset = ({ parts }: PreviewedChat, offset: number): ChatPart | undefined =>
  parts[firstReaching(parts, (part) => part.end > offset)];
