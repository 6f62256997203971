import type { Overview } from '../../../server/src/protocol/messages';
import { button, checkbox, div, element, select, textBox } from './dom';
import { type Fields, fieldsOf, indented, isJson, jsonItems, objectOf } from './json-fields';
import { MessageRow } from './message-row';
import { presetsFor } from './presets';

const SWITCHES = 'chat_template_kwargs';

/** A conversation, as a form or as JSON. Every change raises an `input` event on `root`. */
export class ConversationForm {
  readonly root: HTMLElement;
  private readonly list = div('messages');
  private readonly tools = textBox(
    'Tools, as a JSON list',
    '',
    '[{"type": "function", "function": {"name": "get_weather"}}]',
  );
  private readonly prompt = checkbox('Generation prompt', true);
  private readonly switchList = div('controls');
  private readonly asJson = checkbox('As JSON', false);
  private readonly json = textBox('The conversation, as JSON', '');
  private readonly form: HTMLElement;
  private template: NonNullable<Overview['template']> = { switches: [], reasoningField: 'reasoning_content' };
  private fields: Fields = new Map();
  private rows: MessageRow[] = [];
  private switches = new Map<string, HTMLTextAreaElement>();

  constructor() {
    const names = Object.keys(presetsFor(''));
    const presets = select('Example', Object.fromEntries(names.map((name) => [name, name])));
    // An arrow key changes a closed list at once, so only the button replaces what was typed.
    const load = () => {
      this.write(JSON.stringify(presetsFor(this.template.reasoningField)[presets.value]));
      this.changed();
    };
    this.asJson.input.oninput = () => {
      this.write(this.read());
    };
    const addMessage = () => {
      this.add(
        JSON.stringify({ role: this.rows.at(-1)?.isQuestion ? 'assistant' : 'user', content: '' }),
      ).content.focus();
      this.changed();
    };
    this.form = div(
      '',
      this.list,
      div('controls', button('Add message', addMessage, 'secondary'), this.prompt.root),
      this.switchList,
      element('details', {}, element('summary', {}, 'Tools'), this.tools),
    );
    this.root = div(
      'conversation',
      div('controls', presets, button('Load example', load, 'secondary'), this.asJson.root),
      this.form,
      this.json,
    );
    this.write(JSON.stringify(presetsFor('')[presets.value]));
  }

  adapt(template: NonNullable<Overview['template']>): void {
    if (JSON.stringify(template) === JSON.stringify(this.template)) return;
    const json = this.read();
    this.template = template;
    if (isJson(json)) this.write(json);
  }

  /** Which box of the form holds no JSON though it must. */
  problem(): string | undefined {
    const boxes = this.form.hidden ? [] : [...this.form.querySelectorAll('textarea')];
    const wrong = boxes.find(
      ({ ariaLabel, value }) => ariaLabel?.includes('JSON') && value.trim() !== '' && !isJson(value),
    );
    return (
      wrong &&
      `The box "${wrong.ariaLabel?.split(',')[0]}" holds no JSON. Put keys and texts in double quotes, as in {"city": "Paris"}.`
    );
  }

  read(): string {
    return this.form.hidden ? this.json.value : this.readForm();
  }

  write(json: string): void {
    // The form could not hold what is half typed.
    this.asJson.input.checked ||= !isJson(json);
    this.form.hidden = this.asJson.input.checked;
    this.json.hidden = !this.form.hidden;
    this.json.value = isJson(json) ? indented(json) : json;
    if (this.form.hidden) return;

    this.fields = json.trimStart().startsWith('[') ? new Map([['messages', json]]) : fieldsOf(json);
    this.rows = [];
    this.list.replaceChildren();
    for (const message of jsonItems(this.fields.get('messages'))) this.add(message);
    this.tools.value = indented(this.fields.get('tools') ?? '');
    this.prompt.input.checked = this.fields.get('add_generation_prompt') === 'true';
    const values = fieldsOf(this.fields.get(SWITCHES));
    this.switches = new Map(
      [...this.template.switches, ...values.keys()].map((name) => [
        name,
        textBox(name, values.get(name) ?? '', 'not set'),
      ]),
    );
    this.switchList.replaceChildren(
      ...[...this.switches].map(([name, box]) =>
        element('label', { className: 'switch' }, element('code', {}, name), box),
      ),
    );
  }

  private readForm(): string {
    const switches = [...this.switches].map(
      ([name, { value }]) => [name, value === '' || isJson(value) ? value : switchValue(value)] as const,
    );
    return objectOf([
      ...this.fields,
      ['messages', `[${this.rows.map((row) => row.read()).join(', ')}]`],
      ['tools', this.tools.value],
      ['add_generation_prompt', String(this.prompt.input.checked)],
      [SWITCHES, switches.some(([, value]) => value) ? objectOf(switches) : ''],
    ]);
  }

  private add(json: string): MessageRow {
    const remove = () => {
      const index = this.rows.indexOf(row);
      this.rows.splice(index, 1);
      row.root.remove();
      (
        this.rows[Math.min(index, this.rows.length - 1)]?.content ??
        this.form.querySelector('button') ??
        this.form
      ).focus();
      this.changed();
    };
    const row = new MessageRow(json, this.template.reasoningField, () => this.changed(), remove);
    this.rows.push(row);
    this.list.append(row.root);
    return row;
  }

  private changed(): void {
    this.root.dispatchEvent(new Event('input', { bubbles: true }));
  }
}

/** What is no JSON is a text, unless it is one of Python's constants. */
function switchValue(typed: string): string {
  const constant = ['True', 'False', 'None'].indexOf(typed.trim());
  return ['true', 'false', 'null'][constant] ?? JSON.stringify(typed);
}
