// Tiny folders in the styles of five vendors: their token names, layouts and ways of writing a template.
import {
  bosProcessor,
  decoderTable,
  GENERATION_CONFIG,
  indexed,
  JINJA,
  MERGES,
  MODEL_CONFIG,
  TOKENIZER,
  TOKENIZER_CONFIG,
  tokenizerJson,
  WORDS,
} from './fixtures.mjs';

const numbered = (name, first, last) => Array.from({ length: last - first + 1 }, (_, index) => name(first + index));
const BYTES = numbered((byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`, 0, 255);

/** `tokens` follow a byte-level vocabulary, or open one that falls back to bytes. `plain` ones are not special. */
function model({ type, tokens, plain = [], roles, stops, template, pieces = false, addsBos = false, ...settings }) {
  const first = pieces ? 0 : WORDS.length;
  const added = tokens.map((content, index) => ({ id: first + index, content, special: !plain.includes(content) }));
  const idOf = (content) => first + tokens.indexOf(content);
  const inPieces = {
    vocab: indexed([...tokens, ...BYTES, '▁', 'h', 'e', 'he']),
    merges: [['h', 'e']],
    byte_fallback: true,
  };
  const tokenizer = tokenizerJson(added, pieces ? { ...inPieces, unk_token: '<unk>' } : { ignore_merges: true });
  if (addsBos) tokenizer.post_processor = bosProcessor(roles.bos_token, idOf(roles.bos_token));
  if (pieces) {
    tokenizer.pre_tokenizer = { type: 'Metaspace', replacement: '▁', prepend_scheme: 'first', split: false };
    const spaces = { type: 'Replace', pattern: { String: '▁' }, content: ' ' };
    tokenizer.decoder = { type: 'Sequence', decoders: [spaces, { type: 'ByteFallback' }, { type: 'Fuse' }] };
  }
  const config = { added_tokens_decoder: decoderTable(added), ...roles, tokenizer_class: 'PreTrainedTokenizerFast' };
  return {
    [TOKENIZER]: tokenizer,
    [TOKENIZER_CONFIG]: { ...config, ...settings },
    [MODEL_CONFIG]: { model_type: type, vocab_size: 320, eos_token_id: idOf(roles.eos_token) },
    [GENERATION_CONFIG]: { eos_token_id: stops.map(idOf) },
    [JINJA]: template,
  };
}

/** Named tokens stand among the placeholders, and a whole turn is built in one variable. */
export const llama3 = () =>
  model({
    type: 'llama',
    tokens: [
      '<|begin_of_text|>',
      '<|end_of_text|>',
      ...numbered((n) => `<|reserved_special_token_${n}|>`, 0, 3),
      '<|start_header_id|>',
      '<|end_header_id|>',
      '<|reserved_special_token_4|>',
      '<|eot_id|>',
      ...numbered((n) => `<|reserved_special_token_${n}|>`, 5, 12),
    ],
    roles: { bos_token: '<|begin_of_text|>', eos_token: '<|eot_id|>' },
    stops: ['<|end_of_text|>', '<|eot_id|>'],
    addsBos: true,
    template:
      "{% for turn in messages %}{% set text = '<|start_header_id|>' + turn.role + '<|end_header_id|>\\n\\n' + turn.content | trim + '<|eot_id|>' %}" +
      '{% if loop.first %}{% set text = bos_token + text %}{% endif %}{{ text }}{% endfor %}' +
      "{% if add_generation_prompt %}{{ '<|start_header_id|>assistant<|end_header_id|>\\n\\n' }}{% endif %}",
  });

/** The tokens are entries of the vocabulary, the assistant is called "model", and all roles share one statement. */
export const gemma = () =>
  model({
    type: 'gemma2',
    pieces: true,
    tokens: [
      '<pad>',
      '<eos>',
      '<bos>',
      '<unk>',
      ...numbered((n) => `<unused${n}>`, 0, 5),
      '<start_of_turn>',
      '<end_of_turn>',
    ],
    plain: numbered((n) => `<unused${n}>`, 0, 5),
    roles: { bos_token: '<bos>', eos_token: '<eos>', pad_token: '<pad>', unk_token: '<unk>' },
    stops: ['<eos>', '<end_of_turn>'],
    addsBos: true,
    template: `{{ bos_token }}
{%- for turn in messages -%}
  {%- if turn.role == 'system' -%}{{ raise_exception('No system role') }}{%- endif -%}
  {%- set speaker = 'model' if turn.role == 'assistant' else turn.role -%}
  {{ '<start_of_turn>' + speaker + '\\n' + turn.content | trim + '<end_of_turn>\\n' }}
{%- endfor -%}
{%- if add_generation_prompt -%}{{ '<start_of_turn>model\\n' }}{%- endif -%}`,
  });

/** A reply has no header: the question's end opens it. */
export const mistral = () =>
  model({
    type: 'llama',
    pieces: true,
    tokens: ['<unk>', '<s>', '</s>', '[INST]', '[/INST]', ...numbered((n) => `[control_${n}]`, 3, 9)],
    roles: { bos_token: '<s>', eos_token: '</s>', unk_token: '<unk>' },
    stops: ['</s>'],
    addsBos: true,
    template: `{{- bos_token }}
{%- for turn in messages %}
    {%- if turn.role == 'assistant' %}
        {{- ' ' + turn.content + eos_token }}
    {%- else %}
        {{- '[INST] ' + turn.content + '[/INST]' }}
    {%- endif %}
{%- endfor %}`,
  });

/** No placeholders but spare rows; tags that stay in decoded text; reasoning in the last reply alone. */
export const qwen = () => ({
  ...model({
    type: 'qwen3',
    tokens: ['<|endoftext|>', '<|im_start|>', '<|im_end|>', '<tool_call>', '</tool_call>', '<think>', '</think>'],
    plain: ['<tool_call>', '</tool_call>', '<think>', '</think>'],
    roles: { eos_token: '<|im_end|>', pad_token: '<|endoftext|>' },
    stops: ['<|im_end|>', '<|endoftext|>'],
    template: `{%- for turn in messages %}
    {%- if turn.role != 'assistant' %}
        {{- '<|im_start|>' + turn.role + '\\n' + turn.content + '<|im_end|>\\n' }}
    {%- else %}
        {%- if loop.last and turn.reasoning_content %}
            {{- '<|im_start|>assistant\\n<think>\\n' + turn.reasoning_content + '\\n</think>\\n\\n' + turn.content }}
        {%- else %}
            {{- '<|im_start|>' + turn.role + '\\n' + (turn.content or '') }}
        {%- endif %}
        {%- for call in turn.tool_calls or [] %}
            {{- '<tool_call>' + call.function | tojson + '</tool_call>' }}
        {%- endfor %}
        {{- '<|im_end|>\\n' }}
    {%- endif %}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}`,
  }),
  'vocab.json': indexed(WORDS),
  'merges.txt': `#version: 0.2\n${MERGES.map((merge) => `${merge.join(' ')}\n`).join('')}`,
});

/** Placeholders are named after their IDs, a reply has channels, and the last one closes otherwise than the rest. */
export const harmony = () =>
  model({
    type: 'gpt_oss',
    tokens: [
      '<|startoftext|>',
      '<|return|>',
      '<|reserved_264|>',
      '<|channel|>',
      '<|start|>',
      '<|end|>',
      '<|message|>',
      ...numbered((n) => `<|reserved_${n}|>`, 269, 273),
    ],
    roles: { bos_token: '<|startoftext|>', eos_token: '<|return|>' },
    stops: ['<|return|>'],
    template: `{%- for turn in messages -%}
  {%- if turn.role == 'assistant' -%}
    {{- '<|start|>assistant<|channel|>final<|message|>' + turn.content + ('<|return|>' if loop.last else '<|end|>') }}
  {%- else -%}
    {{- '<|start|>' + turn.role + '<|message|>' + turn.content + '<|end|>' }}
  {%- endif -%}
{%- endfor -%}
{%- if add_generation_prompt -%}<|start|>assistant{%- endif -%}`,
  });
