// The expected texts are Python's. test/conformance holds many more against transformers itself.
import { expect, test } from 'vitest';
import { renderChat } from '../../server/src/analysis/chat/chat';
import { readConversation } from '../../server/src/analysis/chat/conversation';
import { parseJinja } from '../../server/src/syntax/jinja/parser';

const render = (source, x = 'null') =>
  renderChat(
    parseJinja(source).body,
    { tokens: new Map(), now: new Date(2026, 0, 5) },
    readConversation(`{"messages": [{"role": "user", "content": "Hi"}], "chat_template_kwargs": {"x": ${x}}}`),
  );

test.each([
  [
    '{{ x }}',
    "{'2': [True, None], '1': [1.0, 1e-05, 12345678901234567890]}",
    '{"2": [true, null], "1": [1.0, 0.00001, 12345678901234567890]}',
  ],
  ['{{ x | tojson(indent=1) }}', '{\n "é": [\n  1.0\n ]\n}', '{"é": [1.0]}'],
  ['{% set a = 1 %}{% for i in [1, 2] %}{{ a }}{% set a = 5 %}{% endfor %}{{ a }}', '111'],
  ['{% for i in [1, 2, 3] %}{{ i }}{% if i == 2 %}{% break %}{% endif %},{% endfor %}', '1,2'],
  ['  {% if true %}\r\n a\r\n  {% endif %}\r\n{{ 1 == "1" }}\n', ' a\nFalse'],
  ["{{ '<' + x | safe }}", '&lt;>', '">"'],
  ['{{ strftime_now("%d %b %Y") }}', '05 Jan 2026'],
])('%j prints %j', (source, text, x) => expect(render(source, x).text).toBe(text));

test.each([
  ["{{ 'a' + {} }}", 'raises', "'a' + {}"],
  ['{% for i in x %}{% endfor %}', 'raises', 'x'],
  ['{{ 1 ~ nothing.a }}', 'raises', 'nothing'],
  ["{{ raise_exception('No') }}", 'refuses', "raise_exception('No')"],
  ["{{ 'a' | wordwrap }}", 'unknown', "'a' | wordwrap"],
])('%j %s', (source, kind, blamed) => {
  const { failure } = render(source);
  expect([failure.kind, source.slice(failure.span.start, failure.span.end)]).toEqual([kind, blamed]);
});

const doubling = (start, step, end = '') =>
  `{% set n = namespace(a=${start}, b=${start}) %}{% for i in range(60) %}${step}{% endfor %}${end}`;

test.each([
  '{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}',
  '{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}',
  "{{ 'a' * 10 ** 12 }}",
  doubling("'a'", '{% set n.a = n.a + n.a %}'),
  doubling('[1]', '{% set n.a = n.a + n.a %}'),
  doubling('[1]', '{% set n.a = [n.a, n.a] %}', '{{ n.a }}'),
  doubling('[1]', '{% set n.a = [n.a, n.a] %}{% set n.b = [n.b, n.b] %}', '{{ n.a == n.b }}'),
])('%j is stopped', (source) => expect(render(source).failure.kind).toBe('stopped'));

test.each([
  '{% if a %}{% for b in c %}{{ b | nothing }}{% endfor %}{% endif %}',
  "{{ 'C:\\users' }}",
  '{% for a in b %}{% generation %}{% break %}{% endgeneration %}{% endfor %}',
  '{% set none = 1 %}',
  '{% macro f(a=1, b) %}{% endmacro %}',
  '{{ f(a=1, 2) }}',
])('%j does not compile', (source) => expect(parseJinja(source).error).toBeDefined());

test('each part of the text knows what printed it, through variables and macros', () => {
  const source =
    "{% macro f(m) %}<{{ m.role }}>{% endmacro %}{% set end = ' . ' | trim %}{{ f(messages[0]) + messages[0].content + end }}";
  const { text, origins } = render(source);
  expect(
    origins.map(({ start, end, origin }) => [text.slice(start, end), source.slice(origin.start, origin.end)]),
  ).toEqual([
    ['<', '<'],
    ['user', 'm.role'],
    ['>', '>'],
    ['Hi', 'messages[0].content'],
    ['.', "' . '"],
  ]);
});
