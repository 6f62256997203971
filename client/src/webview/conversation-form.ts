import type { Conversation } from '../../../server/src/protocol/data';
import { button, div, element, select } from './dom';

const ROLES = { system: 'system', user: 'user', assistant: 'assistant', tool: 'tool' };
const SAMPLE_TOOLS = '[{"type": "function", "function": {"name": "get_weather", "parameters": {}}}]';

export function checkbox(label: string, checked: boolean): { root: HTMLElement; input: HTMLInputElement } {
  const input = element('input', { type: 'checkbox', checked });
  return { input, root: element('label', {}, input, label) };
}

/** The messages, the tools and the generation prompt. Every change raises an `input` event on `root`. */
export class ConversationForm {
  readonly root: HTMLElement;
  private readonly list = div('messages');
  private readonly tools = element('textarea', {
    rows: 3,
    ariaLabel: 'Tools, as a JSON list',
    placeholder: SAMPLE_TOOLS,
    spellcheck: false,
  });
  private readonly prompt = checkbox('Generation prompt', true);

  constructor() {
    const addMessage = button(
      'Add message',
      () => this.add(this.messages().at(-1)?.role === 'user' ? 'assistant' : 'user', '').focus(),
      'secondary',
    );
    this.root = div(
      'conversation',
      this.list,
      div('controls', addMessage, this.prompt.root),
      element('details', {}, element('summary', {}, 'Tools'), this.tools),
    );
    this.add('user', 'What is 2 + 2?');
    this.add('assistant', 'It is 4.');
    this.add('user', 'Thanks!');
  }

  read(): Conversation | { error: string } {
    const conversation = { messages: this.messages(), generationPrompt: this.prompt.input.checked };
    if (this.tools.value.trim() === '') return conversation;
    try {
      const tools: unknown = JSON.parse(this.tools.value);
      return Array.isArray(tools) ? { ...conversation, tools } : { error: 'The tools must be a JSON list.' };
    } catch (error) {
      return { error: `The tools are not JSON: ${(error as Error).message}` };
    }
  }

  private messages(): { role: string; content: string }[] {
    return [...this.list.children].map((row) => ({
      role: row.querySelector('select')!.value,
      content: row.querySelector('textarea')!.value,
    }));
  }

  private add(role: string, value: string): HTMLElement {
    const changed = () => this.root.dispatchEvent(new Event('input', { bubbles: true }));
    const content = element('textarea', { rows: 1, value, ariaLabel: 'Message', spellcheck: false });
    const remove = button('×', () => (row.remove(), changed()), 'secondary');
    remove.ariaLabel = 'Remove this message';
    const row = div('message', select('Role', ROLES, role), content, remove);
    this.list.append(row);
    changed();
    return content;
  }
}
