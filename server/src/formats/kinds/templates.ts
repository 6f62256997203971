import { get, inside, isSet, type JsonObject, type JsonString } from '../../syntax/json/nodes';
import type { JsonFormat, TextFormat } from '../format';
import { IN_JSON } from '../mention';
import { PYTHON } from '../problems';
import { wrongType, type Reading } from '../reading';
import { Template } from '../template';

function readTemplateFile({ file, text, facts }: Reading): void {
  const name = /\/(.*)\.jinja$/.exec(file)?.[1] ?? 'default';
  facts.templates.push(
    new Template(name, text.toString(), {
      at: { file, start: 0, end: text.bytes.length },
      quoting: [],
      bytes: text.bytes,
    }),
  );
}

/** `chat_template` in a JSON file: a string, or a list of `{name, template}`. */
export function readTemplateSetting(reading: Reading, root: JsonObject): void {
  const { file, text, facts } = reading;
  const add = (name: string, node: JsonString) =>
    facts.templates.push(
      new Template(name, node.value, { at: { file, ...inside(node) }, quoting: IN_JSON, bytes: text.bytes }),
    );
  const setting = get(root, 'chat_template');
  if (!isSet(setting) || !facts.whole) return;
  if (setting.type === 'string') add('default', setting);
  for (const item of setting.type === 'array' ? setting.items : []) {
    const name = get(item, 'name');
    const template = get(item, 'template');
    if (name?.type === 'string' && template?.type === 'string') add(name.value, template);
    else if (!name || !template) {
      const details = {
        name: 'An entry of chat_template',
        wanted: 'an object with "name" and "template"',
        raisesIn: PYTHON,
      };
      facts.valueProblems.push(
        ...wrongType(reading, item, details).map((found) => ({ ...found, group: 'chat_template' })),
      );
    }
  }
}

export const templateFormat: TextFormat = { name: 'chat_template.jinja', content: 'text', read: readTemplateFile };

export const namedTemplateFormat: TextFormat = {
  name: 'additional_chat_templates/*.jinja',
  content: 'text',
  read: readTemplateFile,
};

export const processorTemplateFormat: JsonFormat = {
  name: 'chat_template.json',
  content: 'json',
  read: readTemplateSetting,
};
