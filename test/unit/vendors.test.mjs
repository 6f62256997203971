import { describe, expect, test } from 'vitest';
import { sampledTemplate } from '../../server/src/analysis/chat/sampler';
import { ONE_TURN } from '../../server/src/analysis/chat/samples';
import { loadsOf } from '../../server/src/loaders/loads';
import { JINJA, retyped } from '../support/fixtures.mjs';
import { edited, fixed, folderOf, summarize, textsOf } from '../support/harness.mjs';
import { gemma, harmony, llama3, mistral, qwen } from '../support/vendors.mjs';

const serious = (files) => summarize(files).filter((finding) => !finding.startsWith('info'));

function trainedText(folder) {
  const { text, marked } = sampledTemplate(folder).sampler.render(ONE_TURN);
  return marked.map(({ start, end }) => text.slice(start, end)).join('');
}

describe.each([
  ['Llama 3', llama3, 264, '<|eot_id|>', 'First reply<|eot_id|>'],
  ['Gemma', gemma, 4, '<end_of_turn>', 'First reply<end_of_turn>\n'],
  ['Mistral', mistral, 5, '[/INST]', ' First reply</s>'],
  ['Qwen', qwen, 269, '<|im_end|>', 'First reply<|im_end|>\n'],
  ['Harmony', harmony, 264, '<|return|>', '<|channel|>final<|message|>First reply<|return|>'],
])('in the style of %s', (_, files, freeId, marker, trained) => {
  test('the folder is sound', () => expect(serious(files())).toEqual([]));

  test('a new token takes the first free ID', () => {
    const after = edited(files(), { kind: 'add', tokens: ['<|tool|>'] });
    expect([loadsOf(after).main.added.idOf('<|tool|>'), serious(after)]).toEqual([freeId, []]);
  });

  test('a marker is renamed, and back', () => {
    const renamed = edited(files(), { kind: 'rename', token: marker, name: '<|other|>' });
    expect(serious(renamed)).toEqual([]);
    expect(textsOf(edited(renamed, { kind: 'rename', token: '<|other|>', name: marker }))).toEqual(textsOf(files()));
  });

  test('the mask holds the reply and its closer, and marking can be taken back', () => {
    const marked = edited(files(), { kind: 'mark-replies' });
    expect(trainedText(marked)).toBe(trained);
    expect(textsOf(edited(marked, { kind: 'mark-replies', remove: true }))).toEqual(textsOf(files()));
  });
});

test('a mask that takes in the header is pointed out, and mended', () => {
  const block =
    "{% if turn.role == 'assistant' %}{% generation %}{{ text }}{% endgeneration %}{% else %}{{ text }}{% endif %}";
  const files = retyped(JINJA, '{{ text }}', block, llama3());
  expect(summarize(files)).toContainEqual(expect.stringContaining('info reply-mask'));
  expect(trainedText(fixed(folderOf(files), /Mark the replies/))).toBe('First reply<|eot_id|>');
});

test('a marker that opens the next turn is no closer, whatever its name', () => {
  const template =
    "{% for m in messages %}{% if m.role == 'assistant' %}{{ m.content }}{% else %}<friend>{{ m.content }}<me>{% endif %}{% endfor %}";
  const marked = edited({ ...qwen(), [JINJA]: template }, { kind: 'mark-replies' });
  expect(textsOf(marked)[JINJA]).toContain('{% else %}<friend>');
});
