import { expect, test } from 'vitest';
import { CHATML, JINJA } from '../support/fixtures.mjs';
import { folderOf } from '../support/harness.mjs';
import { randomSource, seeds } from '../support/random.mjs';
import { judge } from './judge.mjs';

const SOUND = [
  CHATML,
  "{%- set ns = namespace(n=0, seen=[]) -%}{% for m in messages[1:][::-1] if m.role != 'tool' %}{% set ns.n = ns.n + 1 %}{% if loop.first %}{% continue %}{% elif m['x'] is not defined %}a{% else %}{% break %}{% endif %}{% else %}none{% endfor %}",
  '{% macro f(a, b=1.5e3) %}{{ a | tojson(indent=2) ~ (b if b is divisibleby 2 else -b) }}{% endmacro %}{# note #}{{ f({\'k\': [1, (2, 3),], "q": none}, *rest, **more) }}',
  "{% generation %}{% set text | trim %} a {% endset %}{% filter upper %}{{ text.split('\\'')[-1] }}{% endfilter %}{% endgeneration %}{% raw %}{{ {% endraw %}{{ 'a' 'b' not in x and not y }}",
  '{% for k, v in d | items %}{% call(u) f(k) %}{{ u.0 }}{% endcall %}{% with a = 1 %}{{ a // 2 <= 3 }}{% endwith %}{% endfor %}',
];
const TYPED = [
  '',
  '',
  '',
  ' ',
  '{',
  '}',
  '%',
  '(',
  ')',
  '[',
  ']',
  "'",
  '"',
  ',',
  '.',
  '|',
  ':',
  '=',
  '-',
  'x',
  '1',
  '{{',
  '%}',
  ' if ',
  ' not ',
  ' is ',
  '\n',
  '{% endif %}',
  '{% else %}',
  '{#',
];

function randomTemplate(seed) {
  const random = randomSource(seed);
  const source = SOUND[seed % SOUND.length];
  const at = random.below(source.length);
  return seed < SOUND.length ? source : source.slice(0, at) + random.pick(TYPED) + source.slice(at + random.below(3));
}

test("we reject no template that Python's Jinja compiles, and miss few that it rejects", async () => {
  const templates = seeds(6000).map(randomTemplate);
  const results = await judge(
    'v5',
    templates.map((template) => ({ template })),
  );
  const verdicts = templates.map((template, index) => ({
    template,
    real: results[index].raises,
    ours: folderOf({ [JINJA]: template }).facts('template').templates[0].error?.message,
  }));
  expect(verdicts.slice(0, SOUND.length).filter(({ real }) => real)).toEqual([]);
  expect(verdicts.filter(({ ours, real }) => ours && !real).slice(0, 8)).toEqual([]);
  const rejected = verdicts.filter(({ real }) => real);
  const missed = rejected.filter(({ ours }) => !ours).length;
  console.log(`Of ${rejected.length} templates that Jinja rejects, we miss ${missed}.`);
  expect(missed).toBeLessThan(rejected.length / 20);
});
