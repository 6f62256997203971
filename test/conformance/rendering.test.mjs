import { expect, test } from 'vitest';
import { renderChat } from '../../server/src/analysis/chat/chat';
import { readConversation } from '../../server/src/analysis/chat/conversation';
import { parseJinja } from '../../server/src/syntax/jinja/parser';

import { runJson } from '../support/cli.mjs';
import { chatFolder, JINJA, writeFolder } from '../support/fixtures.mjs';
import { edited } from '../support/harness.mjs';
import { seeds } from '../support/random.mjs';
import { randomConversation, randomTemplate } from '../support/random-templates.mjs';
import { judge } from './judge.mjs';

function ourAnswer({ template, conversation }) {
  const { body, error } = parseJinja(template);
  if (error) return { raises: error.message };
  const { text, trained, failure } = renderChat(
    body,
    { tokens: new Map(), now: new Date() },
    readConversation(conversation),
  );
  if (failure) return ['unknown', 'stopped'].includes(failure.kind) ? undefined : { raises: failure.message };
  return { text, trained };
}

test('random templates give the text and the spans that transformers gives, or both raise', async () => {
  const jobs = seeds(8000).map((seed) => ({ template: randomTemplate(seed), conversation: randomConversation(seed) }));
  const real = await judge('v5', jobs);
  const cases = jobs.map((job, index) => ({ ...job, ours: ourAnswer(job), real: real[index] }));
  const agree = ({ ours, real }) =>
    ours.raises || real.raises
      ? Boolean(ours.raises && real.raises)
      : ours.text === real.text && JSON.stringify(ours.trained) === JSON.stringify(real.trained);
  const answered = cases.filter(({ ours }) => ours);
  const rendered = answered.filter(({ real }) => !real.raises).length;
  console.log(
    `Of ${cases.length} templates, ${rendered} render, and ${cases.length - answered.length} are unknown to us.`,
  );

  const wrong = answered.filter((one) => !agree(one)).sort((a, b) => a.template.length - b.template.length);
  expect(wrong.slice(0, 8).map((one) => JSON.stringify(one))).toEqual([]);
  expect(rendered).toBeGreaterThan(cases.length / 3);
  expect(answered.length).toBeGreaterThan(0.95 * cases.length);
});

test("a marked template gives transformers' mask", async () => {
  const messages = ['Hi', 'the 😀', 'And?', 'user'].map((content, index) => ({
    role: index % 2 ? 'assistant' : 'user',
    content,
  }));
  const folder = writeFolder({
    ...chatFolder(),
    [JINJA]: edited(chatFolder(), { kind: 'mark-replies' }).textOf(JINJA).toString(),
    chat: messages,
  });
  const [{ ids, mask }] = await judge('v5', [{ folder, messages }]);
  expect(mask).toContain(1);
  expect(runJson(['encode', '.', '--messages', 'chat'], { cwd: folder })).toMatchObject({ ids, mask });
});
