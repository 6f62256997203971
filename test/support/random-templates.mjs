// Seeded templates and conversations, over the filters, tests, methods and statements that real templates use.
import { randomSource } from './random.mjs';

const STRINGS = [
  "''",
  "'a'",
  "' a b  c '",
  "'<x>\\n'",
  '"it\'s"',
  "'é😀'",
  "'a,b,,c'",
  "'12'",
  "'1.5'",
  "'Hello world'",
  "'\\t\\u00a0'",
  "'role'",
  "'user'",
];
const NUMBERS = ['0', '1', '2', '-1', '3', '7', '1.0', '0.00001', '2.5', '1e16', '9007199254740993'];
const OTHERS = [
  'true',
  'false',
  'none',
  'missing',
  'bos_token',
  'tools',
  'add_generation_prompt',
  'x',
  'y',
  'ns.n',
  'm',
  'm.role',
  'm.content',
  'm.extra',
  'messages',
  'messages[0]',
  'messages[-1].content',
];
const FILTERS =
  `length count list first last string trim upper lower capitalize title tojson safe e int float abs reverse|list unique|list sort min max sum
  items|list dictsort join wordcount default('d') default('d',true) join('-') join(',',attribute='role') replace('a','bb') trim('a') indent indent(2,true)
  tojson(indent=2) tojson(ensure_ascii=true) tojson(separators=(',',':'),sort_keys=true) map('upper')|list map(attribute='role')|list
  map(attribute='extra',default=0)|list select|list reject('string')|list select('odd')|list selectattr('role','equalto','user')|list
  rejectattr('extra','defined')|list|length selectattr('role','in',['user','tool'])|first sort(attribute='role',reverse=true) select map('trim')|join`.split(
    /\s+/,
  );
const TESTS =
  'defined undefined none string number integer float boolean mapping iterable sequence true false odd even callable lower upper divisibleby(2) eq(1) in([1,2]) sameas(false)'.split(
    ' ',
  );
const METHODS =
  `strip() lstrip() rstrip('\\n') strip('a') split() split(',') split(none,1) rsplit(',',1) rsplit(none,1) splitlines() upper() lower() title() capitalize()
  startswith('a') endswith(('c','d')) replace('a','',1) find('b') count('a') partition(',') isdigit() join(['p','q']) format(1) removeprefix('a')
  get('role') get('z',1) items() keys() values() append(1) pop() index('a') role content 0`.split(/\s+/);
const OPERATORS = '+ + + ~ ~ - * // % / == != < >= in and or'.split(' ').concat('not in');
const SLICES = ['0', '-1', '5', '1:', ':-1', '::-1', '1:3', '::2', "'role'", "'items'", 'x'];
const TEXTS = [
  '',
  '',
  '\n',
  ' ',
  'a',
  '\n    ',
  '  \n\n',
  ' b\n  ',
  '\r\n\t',
  '{# c #}',
  '\n  {#- c -#} ',
  '{% raw %}\n{{ r }} {% endraw %}\n',
];

export function randomTemplate(seed) {
  const { pick, below, next } = randomSource(seed);
  const some = (make, most) => Array.from({ length: below(most + 1) }, make);
  const atom = () => pick(pick([STRINGS, STRINGS, NUMBERS, OTHERS, OTHERS]));

  function expression(depth) {
    if (depth === 0) return atom();
    const inner = () => expression(below(depth));
    const grouped = () => `(${inner()})`;
    return pick([
      () => `${inner()} ${pick(OPERATORS)} ${inner()}`,
      () => `${grouped()}|${pick(FILTERS)}`,
      () => `${inner()}|${pick(FILTERS)}`,
      () => `${grouped()} is ${pick(['', 'not '])}${pick(TESTS)}`,
      () => `${grouped()}.${pick(METHODS)}`,
      () => `${pick(STRINGS)}.${pick(METHODS)}`,
      () => `${grouped()}[${pick(SLICES)}]`,
      () => `[${some(inner, 3).join(', ')}]`,
      () => `(${inner()},)`,
      () => `{${some(() => `${atom()}: ${inner()}`, 2).join(', ')} }`,
      () => `(${inner()} if ${grouped()}${next() < 0.7 ? ` else ${inner()}` : ''})`,
      () => `(${pick(['not ', '-'])}${grouped()})`,
      () => `f(${pick(['', inner(), `1, b=${inner()}`, '1, 2, 3', 'c=1'])})`,
      () => pick(['range(3)|list', 'range(5, 0, -2)|join', 'dict(a=1)', `'%s!' % ${grouped()}`]),
    ])();
  }

  const tag = (inside) => `{%${pick(['', '', '-', '+'])} ${inside} ${pick(['', '', '-', '+'])}%}`;
  const output = (inside) => `{{${pick(['', '-'])} ${inside} ${pick(['', '-'])}}}`;

  function body(depth, inLoop) {
    const block = (opening, name, loops = inLoop) => tag(opening) + body(depth - 1, loops) + tag(`end${name}`);
    const simple = [
      () => output(expression(2)),
      () => output(expression(1)),
      () => output(pick(['x', 'y', 'ns.n'])),
      () => tag(`set ${pick(['x', 'y', 'ns.n', 'bos_token'])} = ${expression(1)}`),
      ...(inLoop
        ? [
            () => output(`loop.${pick('index index0 first last length revindex previtem nextitem'.split(' '))}`),
            () => tag(`if ${atom()}`) + tag(pick(['break', 'continue'])) + tag('endif'),
          ]
        : []),
    ];
    const loop = () =>
      pick([
        'm in messages',
        'm in messages',
        "m in messages if m.role != 'user'",
        `x in ${atom()}`,
        'x, y in m.items()',
        'x in range(ns.n, 3) if x > ns.n',
      ]);
    const compound = [
      () =>
        tag(`if ${expression(1)}`) +
        body(depth - 1, inLoop) +
        tag(pick(['else', `elif ${atom()}`])) +
        body(depth - 1, inLoop) +
        tag('endif'),
      () => block(`for ${loop()}`, 'for', true),
      () => tag(`for ${loop()}`) + body(depth - 1, true) + block('else', 'for'),
      () => block('generation', 'generation', false),
      () => block(pick(['set x', 'set y | trim']), 'set'),
      () => block('filter upper', 'filter'),
      () => block(`with x = ${atom()}`, 'with'),
      () => block('call g()', 'call', false),
    ];
    return pick(TEXTS) + some(() => pick(depth > 0 && next() < 0.5 ? compound : simple)() + pick(TEXTS), 3).join('');
  }

  const macros =
    '{% macro f(a, b=2) %}{{ a }}:{{ b }}{{ y }}{% endmacro %}{% macro g() %}[{{ caller() }}]{% endmacro %}';
  return `{% set ns = namespace(n=0) %}{% set m = messages[0] %}${macros}${body(3, false)}`;
}

const CONTENTS = ['"Hi"', '" é 😀\\n"', '""', 'null', '[{"type": "text", "text": "a"}]'];
const EXTRAS = ['1.0', '1e-5', '12345678901234567890', 'true', '{"2": 1, "1": [null, "\\u007f\\u200b\'"]}'];

/** As JSON text: parsing it here would lose what it is meant to test. */
export function randomConversation(seed) {
  const { pick, below, next } = randomSource(seed);
  const message = () =>
    `{"role": "${pick(['user', 'assistant', 'tool'])}", "content": ${pick(CONTENTS)}${next() < 0.5 ? `, "extra": ${pick(EXTRAS)}` : ''}}`;
  const messages = Array.from({ length: 1 + below(3) }, message).join(', ');
  return `{"messages": [${messages}], "tools": ${pick(['null', '[{"name": "t"}]'])}, "add_generation_prompt": ${pick(['true', 'false'])}, "chat_template_kwargs": {"bos_token": "<s>", "x": ${pick(EXTRAS)}}}`;
}
