import { button, div, select, textBox } from './dom';
import { fieldsOf, jsonItems, objectOf, textIn, type Fields } from './json-fields';

const ROLE_NAMES = ['system', 'user', 'assistant', 'tool'];
const NEW_CALL =
  '{"id": "call00001", "type": "function", "function": {"name": "get_weather", "arguments": {"city": "Paris"}}}';

/** One message of the form. Fields that it has no box for are kept as they are. */
export class MessageRow {
  readonly root: HTMLElement;
  readonly content: HTMLTextAreaElement;
  private readonly fields: Fields;
  private readonly role: HTMLSelectElement;
  private readonly reasoning: HTMLTextAreaElement;
  private readonly callList = div('message-fields');
  private calls: (() => string)[] = [];

  constructor(
    json: string,
    private readonly reasoningField: string,
    private readonly changed: () => void,
    remove: () => void,
  ) {
    this.fields = fieldsOf(json);
    const role = textIn(this.fields.get('role')) ?? 'user';
    const content = this.fields.get('content');
    this.role = select('Role', Object.fromEntries([...ROLE_NAMES, role].map((name) => [name, name])), role);
    this.content = textBox(
      this.holdsText ? 'Message' : 'Content, as JSON',
      textIn(content) ?? content?.replace(/\s*\n\s*/g, ' ') ?? '',
    );
    this.reasoning = textBox('Reasoning', textIn(this.fields.get(reasoningField)) ?? '', 'Reasoning');
    this.reasoning.hidden = this.reasoning.value === '';
    for (const call of jsonItems(this.fields.get('tool_calls'))) this.addCall(call);

    const showReasoning = () => {
      this.reasoning.hidden = false;
      this.reasoning.focus();
    };
    const more = div(
      'controls',
      button('+ Reasoning', showReasoning, 'link'),
      button('+ Tool call', () => (this.addCall(NEW_CALL).focus(), changed()), 'link'),
    );
    const fitRole = () => (more.hidden = this.role.value !== 'assistant');
    this.role.addEventListener('input', fitRole);
    fitRole();
    const removal = Object.assign(button('×', remove, 'secondary'), { ariaLabel: 'Remove this message' });
    this.root = div(
      'message',
      this.role,
      div('message-fields', this.reasoning, this.content, this.callList, more),
      removal,
    );
  }

  get isQuestion(): boolean {
    return this.role.value === 'user';
  }

  read(): string {
    return objectOf([
      ...this.fields,
      ['role', JSON.stringify(this.role.value)],
      ['content', this.holdsText ? JSON.stringify(this.content.value) : this.content.value],
      [this.reasoningField, this.reasoning.value && JSON.stringify(this.reasoning.value)],
      ['tool_calls', this.calls.length ? `[${this.calls.map((read) => read()).join(', ')}]` : ''],
    ]);
  }

  private get holdsText(): boolean {
    return this.fields.get('content')?.startsWith('"') ?? false;
  }

  private addCall(json: string): HTMLElement {
    const outer = fieldsOf(json);
    const inner = fieldsOf(fieldsOf(json).get('function') ?? json);
    const name = textBox('Tool name', textIn(inner.get('name')) ?? '', 'Tool');
    const args = textBox('Arguments, as JSON', inner.get('arguments')?.replace(/\s*\n\s*/g, ' ') ?? '{}', 'Arguments');
    const read = () => {
      const call = objectOf([...inner, ['name', JSON.stringify(name.value)], ['arguments', args.value]]);
      return outer.has('function') ? objectOf([...outer, ['function', call]]) : call;
    };
    const remove = () => {
      this.calls = this.calls.filter((other) => other !== read);
      row.remove();
      this.content.focus();
      this.changed();
    };
    const row = div(
      'call',
      name,
      args,
      Object.assign(button('×', remove, 'secondary'), { ariaLabel: 'Remove this call' }),
    );
    this.calls.push(read);
    this.callList.append(row);
    return name;
  }
}
