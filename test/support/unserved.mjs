// Pieces of templates that transformers renders, by what llama-server does with them.
import { CHATML } from './fixtures.mjs';

export const before = (piece) => piece + CHATML;

/** It does not start, and we have a fix. */
export const RESPELT = [
  '{% set n = 1 %}{{ messages[-n].role }}{{ -(-n) }}',
  '{{ 2 if false else -1 }}',
  'a\n  {%+ if true +%}\nb{% endif %}',
  "{{+ 'a' }}",
  "{{ '\\d' }}",
  "{% if false %}{{ '\\u00e9\\x41' }}{% endif %}{{ '\\u003a' }}",
  "{% if 4 is divisibleby 2 %}a{% endif %}{% if 'a' is in ['a'] %}b{% endif %}",
];

export const REFUSED = [
  '{% if false %}{{ 1 // 2 }}{% endif %}',
  '{{ 2 ** 2 }}',
  '{% raw %}a{% endraw %}',
  '{% with a = 1 %}{% endwith %}',
  '{{ 1e3 }}',
  '{% set é = 1 %}',
  "{{ '\\0' }}",
  "{{ 'a' in ('a', 'b',) }}",
  "{{ ['a'] | map('upper') | join }}",
  "{{ 'a' in ('a',) }}",
  '{% for a in [1] recursive %}{% endfor %}',
  '{% set a | trim %} b {% endset %}',
  '{% filter trim | upper %} b {% endfilter %}',
  "{{ '%s' % 'a' }}",
  '{{ messages[0].content.splitlines()[0] }}',
  "{{ 'a b' | truncate(9) }}",
  '{{ dict(a=1).a }}',
  "{% for m in messages if m.role == 'assistant' %}{{ '{}'.format(1) }}{% endfor %}",
];

export const SERVED = [
  '{{ messages[-1].role }}{{ 2 -1 }}{{ (-1) }}',
  "{{ 'a' | trim | upper }}{{ 'a\\n\\'' }}{{ 'a b'.split(' ')[0] }}{{ 5 % 2 }}",
  "{% if tools %}{{ '{}'.format(1) }}{% endif %}",
  "{% if messages[0].role == 'system' %}{{ '{}'.format(1) }}{% endif %}",
  '{% macro dict() %}a{% endmacro %}{{ dict() }}',
  '{# {%+ 1 // 2 +%} #}a +%} // b',
];

/** Its tags cannot be put in without a word on white space. */
export const ZEPHYR_LIKE = `{% for m in messages %}
{% if m.role == 'assistant' %}
{{ '<|im_start|>assistant\\n' + m.content + eos_token }}
{% else %}
{{ '<|im_start|>' + m.role + '\\n' + m.content + eos_token }}
{% endif %}
{% if loop.last and add_generation_prompt %}
{{ '<|im_start|>assistant' }}
{% endif %}
{% endfor %}`;
