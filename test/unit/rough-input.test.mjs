// Mistakes that show far from where they were made, and what is half typed.
import { expect, test } from 'vitest';
import { searchTokens } from '../../server/src/analysis/tokens/token-list';
import { check } from '../../server/src/engine/check';
import { completions } from '../../server/src/ide/completion';
import { previewChat } from '../../server/src/inspect/chat-preview';
import {
  chatFolder,
  CHATML,
  indexed,
  JINJA,
  retyped,
  textOf,
  TOKENIZER,
  TOKENIZER_CONFIG,
  tokensWith,
  without,
  WORDS,
} from '../support/fixtures.mjs';
import { folderOf, offsetOf, summarize } from '../support/harness.mjs';
import { withTemplate, withTokenizer } from '../support/variations.mjs';

const lineOfFinding = (files) => {
  const folder = folderOf(files);
  const [{ at, message }] = check(folder);
  return [folder.textOf(at.file).positionAt(at.start).line + 1, message];
};

test.each(["{{ 'a }}", "{{ a' }}", "{{ 'a + x + 'b' }}", "{% if x == 'a %}{% endif %}"])(
  'a lost quote is shown in its tag: %s',
  (tag) => {
    expect(lineOfFinding(withTemplate(`first\n${tag}\n\n{{ 'c' }}\n{{ 'd' }}`))).toEqual([
      2,
      expect.stringContaining('quote is missing'),
    ]);
  },
);

test('a lost brace is shown in its entry', () => {
  const lines = textOf(chatFolder()[TOKENIZER_CONFIG]).split('\n');
  const lost = lines.indexOf('    },');
  const files = { ...chatFolder(), [TOKENIZER_CONFIG]: lines.with(lost, '    ,').join('\n') };
  expect(lineOfFinding(files)).toEqual([lost, expect.stringContaining('closing } is missing')]);
});

test('a marker that lost a letter is underlined, and one that lacks a plural is not', () => {
  const withTags = (tag) =>
    withTemplate(
      `{% if thinks is defined %}${tag}{% endif %}${CHATML}`,
      chatFolder(tokensWith({ '<|reserved_5|>': '<tools>', '<|note|>': '<think>' })),
    );
  expect([summarize(withTags('<thik>')), summarize(withTags('<tool>'))]).toEqual([
    [`warning template-token ${JINJA}: <thik>`],
    [],
  ]);
});

test('what is half typed is not offered as a token, and an ID is not taken for a name', () => {
  const offered = (files, needle) => {
    const folder = folderOf(files);
    return completions(folder, TOKENIZER_CONFIG, offsetOf(folder, TOKENIZER_CONFIG, needle) + needle.length - 1);
  };
  expect(
    offered(retyped(TOKENIZER_CONFIG, '"eos_token": "<|im_end|>"', '"eos_token": "im_e"'), '"im_e"').map(
      ({ label }) => label,
    ),
  ).toEqual(['<|im_end|>']);
  expect(offered(retyped(TOKENIZER_CONFIG, '"262": {', '"273"\n    "262": {'), '"273"')[0].text).toContain(
    '"content": "${1:<|token|>}"',
  );
});

test('a search for one emoji does not find its neighbour', () => {
  const files = withTokenizer((tokenizer) => (tokenizer.model.vocab = indexed([...WORDS, 'ðŁĺĢ', 'ðŁĺģ'])), {
    [TOKENIZER]: chatFolder([])[TOKENIZER],
  });
  expect(
    searchTokens(folderOf(files), '😀')
      .slice(0)
      .map(({ content }) => content),
  ).toEqual(['ðŁĺĢ']);
});

const CHAT = { messages: [{ role: 'user', content: 'Hi' }] };
const preview = (files, input = {}, more = {}) =>
  previewChat(folderOf(files), { conversation: JSON.stringify({ ...CHAT, ...more }), ...input });

test('the preview takes the template that is asked for, and says so', () => {
  const files = { ...chatFolder(), 'additional_chat_templates/rag.jinja': 'rag' };
  expect(preview(files, { templateName: 'rag' })).toMatchObject({
    text: 'rag',
    notes: [{ message: expect.stringContaining('rag.jinja') }],
  });
  expect(preview(files, { templateSource: '{{ eos_token }}' }).text).toBe('<|im_end|>');
});

test('the preview names the keys that have no effect, and a file that hides the template', () => {
  const { notes } = preview(
    withTemplate(`{% if enable_thinking %}t{% endif %}${CHATML}`),
    {},
    { enable_thinking: true, continue_final_message: true },
  );
  expect(notes.map(({ message }) => message)).toEqual([
    expect.stringContaining('continue_final_message'),
    expect.stringContaining('chat_template_kwargs'),
  ]);
  expect(preview({ ...without(chatFolder(), JINJA), [TOKENIZER_CONFIG]: '{"chat_template": "a' }).error).toContain(
    `${TOKENIZER_CONFIG} cannot be read`,
  );
});
