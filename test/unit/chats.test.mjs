import { expect, test } from 'vitest';
import { vet } from '../../server/src/engine/gate';
import { refactorsAt } from '../../server/src/ide/actions';
import { completions } from '../../server/src/ide/completion';
import { hover } from '../../server/src/ide/hover';
import { previewChat } from '../../server/src/inspect/chat-preview';
import { compare } from '../../server/src/inspect/compare';
import { CHATML, chatFolder, JINJA, TOKENIZER_CONFIG, without } from '../support/fixtures.mjs';
import { edited, folderOf, jsonOf, offsetOf, textsOf } from '../support/harness.mjs';
import { withSettings, withTemplate } from '../support/variations.mjs';

const CHAT = JSON.stringify(
  ['Q1', 'R1', 'Q2', 'R2'].map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content })),
);
const IN_CONFIG = withSettings({ chat_template: CHATML }, without(chatFolder(), JINJA));
const mark = (files) => edited(files, { kind: 'mark-replies' });
const looping = (body) =>
  `{% for m in messages %}${body}{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}`;

test.each([
  ['one statement for all roles', CHATML, 'R2<|im_end|>\n'],
  [
    'text between tags, with CRLF',
    looping('\r\n<|im_start|>{{ m.role }}\r\n{{ m.content }}<|im_end|>\r\n'),
    'R2<|im_end|>\n',
  ],
  [
    'a header inside a literal',
    looping(
      "{% if m.role == 'assistant' %}{{ '<|im_start|>assistant\\nA: ' + m.content + '<|im_end|>' }}{% else %}{{ m.content }}{% endif %}",
    ),
    'A: R2<|im_end|>',
  ],
  [
    'a variable that is read later',
    looping(
      "<|im_start|>{{ m.role + '\\n' }}{{ m.content }}{% set end = '<|im_end|>' %}{{ end }}{% if loop.last %}{% break %}{% endif %}",
    ),
    'R2<|im_end|>',
  ],
  [
    'a header that touches the reply',
    "{% for m in messages %}{{ '[|' + m.role + '|]' + m.content }}<|im_end|>{% endfor %}{% if add_generation_prompt %}[|assistant|]{% endif %}",
    'R2<|im_end|>',
  ],
  [
    'a header after a tool result that is not printed',
    "{% for m in messages if m.role != 'tool' %}{{ '<|role|>' + m.role + '<|said|>' + m.content }}<|im_end|>{% endfor %}{% if add_generation_prompt %}<|role|>assistant<|said|>{% endif %}",
    'R2<|im_end|>',
  ],
  [
    'an earlier loop that prints nothing',
    `{% for m in messages %}{% set role = m.role %}{% endfor %}<|endoftext|>${CHATML}`,
    'R2<|im_end|>\n',
  ],
  [
    'a turn that is built in a variable',
    looping("{% set turn = '<|im_start|>' + m.role + '\\n' + m.content + '<|im_end|>' %}{{ turn }}"),
    'R2<|im_end|>',
  ],
])('replies are marked with %s', (_, source, trained) => {
  const [before, after] = [folderOf(withTemplate(source)), mark(withTemplate(source))].map((folder) =>
    previewChat(folder, { conversation: CHAT }),
  );
  expect(after.text).toBe(before.text);
  expect(after.chat.trained.map((span) => after.text.slice(...span)).join('')).toBe(
    trained.replace('R2', 'R1') + trained,
  );
});

test('the branch for documents is marked too', () => {
  const source = `{% if documents %}{{ documents[0].text }}${CHATML}{% else %}${CHATML}{% endif %}`;
  const conversation = JSON.stringify({ messages: JSON.parse(CHAT), documents: [{ text: 'D' }] });
  const { text, chat } = previewChat(mark(withTemplate(source)), { conversation });
  expect(chat.trained.map((span) => text.slice(...span))).toEqual(['R1<|im_end|>\n', 'R2<|im_end|>\n']);
});

test('marking changes every copy alike, and a second time nothing', () => {
  const once = mark(withTemplate(CHATML, IN_CONFIG));
  expect(jsonOf(once, TOKENIZER_CONFIG).chat_template).toBe(once.textOf(JINJA).toString());
  expect(textsOf(mark(once))).toEqual(textsOf(once));
});

test('a template that resists is refused, with the place', () => {
  const source = '{% macro all() %}{% for m in messages %}\n{{ m.content }}{% endfor %}{% endmacro %}{{ all() }}';
  expect(() => mark(withTemplate(source))).toThrow(/At "m.content" on line 2/);
});

test('a template is moved from the config into its own file', () => {
  const folder = folderOf(IN_CONFIG);
  const { plan } = refactorsAt(folder, TOKENIZER_CONFIG, offsetOf(folder, TOKENIZER_CONFIG, 'chat_template')).find(
    ({ title }) => title.startsWith('Move'),
  );
  expect(textsOf(vet(folder, plan).after)).toEqual(textsOf(chatFolder()));
});

test("hovers tell a variable's meaning, and what the template can do", () => {
  const at = (files, file, needle) => hover(folderOf(files), file, offsetOf(folderOf(files), file, needle)).markdown;
  expect(at(chatFolder(), JINJA, 'add_generation_prompt')).toContain('False in training');
  for (const table of [at(chatFolder(), JINJA, 'for'), at(IN_CONFIG, TOKENIZER_CONFIG, 'chat_template')])
    expect(table).toMatch(
      /System message \| kept[^]*Tools \| ignored[^]*opens with \| `<\\\|im_start\\\|>assistant\\n`[^]*marked \| no/,
    );
});

test.each([
  ['{{ add_', 'add_generation_prompt'],
  ['{% for m in messages %}{{ loop.', 'last'],
  ['{{ tools | ', 'tojson'],
  ['{% gen', 'generation'],
  ["{{ '<|im_", '<|im_end|>'],
])('after %j, completion offers %s', (typed, label) => {
  expect(completions(folderOf(withTemplate(typed)), JINJA, typed.length).map((one) => one.label)).toContain(label);
});

test('the preview says when tools are ignored', () => {
  expect(
    previewChat(folderOf(chatFolder()), { conversation: `{"messages": ${CHAT}, "tools": [{}]}` }).notes[0].message,
  ).toContain('ignores the tools');
});

test('a comparison shows a template as a diff, and says whether its text changed', () => {
  const against = (files) => compare(folderOf(chatFolder()), folderOf(files));
  expect(against(mark(chatFolder())).reason).toContain('each chat that we tried as before');
  const { reason, settings } = against(withTemplate(CHATML.replace('assistant', 'model')));
  expect(reason).toContain('Chats with a generation prompt');
  expect(settings[0].diff).toContain("+{{ '<|im_start|>model\\n' }}");
});
