// Whatever part of an edit reaches the disk, the files show it, and fixes lead to either end.
import { expect, test } from 'vitest';
import { check } from '../../server/src/engine/check';
import { vet } from '../../server/src/engine/gate';
import { Refusal } from '../../server/src/edits/plan';
import { loadsOf } from '../../server/src/loaders/loads';
import { ADDED_TOKENS, CHATML, chatFolder, GENERATION_CONFIG, JINJA, only, without } from '../support/fixtures.mjs';
import { edited, fixesOf, folderOf, folderSince, textsOf } from '../support/harness.mjs';
import { pieceFolder } from '../support/other-models.mjs';
import { withSettings } from '../support/variations.mjs';

/** added_tokens.json has no flags, so a token that is left only there cannot get its own back. */
const WITH_FLAGS = without(chatFolder(), ADDED_TOKENS);

const BASE_MODEL = { ...without(chatFolder(), JINJA), [GENERATION_CONFIG]: { eos_token_id: 264 } };

const EDITS = [
  ['a rename', chatFolder(), { kind: 'rename', token: '<|im_end|>', name: '<|eot|>' }],
  ['a rename without a role', chatFolder(), { kind: 'rename', token: '<|im_start|>', name: '<|turn|>' }],
  ['a claim', chatFolder(), { kind: 'add', tokens: ['<|tool|>'] }],
  ['an appended token', WITH_FLAGS, { kind: 'add', tokens: ['<|tool|>'], append: true }],
  ['a role that was unset', chatFolder(), { kind: 'set-role', role: 'unk', token: '<|note|>' }],
  ['a new EOS for a base model', BASE_MODEL, { kind: 'set-role', role: 'eos', token: '<|note|>' }],
  ['a removal', WITH_FLAGS, { kind: 'remove', tokens: ['<|note|>'] }],
  ['a new pad token', chatFolder(), { kind: 'set-role', role: 'pad', token: '<|note|>' }],
  ['a new EOS', chatFolder(), { kind: 'set-role', role: 'eos', token: '<|note|>' }],
  ['a flag', chatFolder(), { kind: 'set-flag', token: '<|note|>', flags: { lstrip: true } }],
  ['a template', withSettings({ chat_template: CHATML }), { kind: 'set-template', source: `A${CHATML}` }],
  ['a claimed piece', pieceFolder(), { kind: 'add', tokens: ['<think>'] }],
];

/** What each loader makes of a folder. Of the stop IDs only the EOS token's counts: one more in a list is no fault. */
const loaded = (files) =>
  JSON.stringify(
    loadsOf(folderOf(files)).every.map(({ added, specials, templates, stopIds }) => [
      [...added.tokens.values()].map(({ content, id, flags }) => [content, id, flags]).sort(),
      [...specials.roles].map(([role, { content }]) => [role, content]),
      templates.map(({ source }) => source),
      stopIds.includes(added.idOf(specials.roles.get('eos')?.content ?? '')),
    ]),
  );

/** The states that one fix leads to. */
function afterFixes(folder) {
  return check(folder).flatMap((finding) =>
    fixesOf(folder, finding).flatMap(({ plan }) => {
      try {
        return [vet(folder, plan, false).after];
      } catch (error) {
        if (error instanceof Refusal) return [];
        throw error;
      }
    }),
  );
}

test.each(EDITS)('every part of %s is one finding, whose fixes finish it and take it back', (_, files, request) => {
  const after = edited(files, request);
  const ends = [loaded(files), loaded(after)];
  const usual = [folderOf(files), after].flatMap((folder) => check(folder).map(({ message }) => message));
  const news = (folder) => check(folder).filter(({ message }) => !usual.includes(message));
  const names = after.editedNames;
  const wrong = [];
  for (let chosen = 1; chosen < 2 ** names.length - 1; chosen++) {
    const saved = names.filter((_, index) => chosen & (1 << index));
    const half = folderSince(files, { ...textsOf(files), ...only(textsOf(after), ...saved) });
    const found = news(half).map(({ rule }) => rule);
    const reached = afterFixes(half).flatMap((fixed) => (news(fixed).length ? [] : [loaded(fixed)]));
    // A part may go unreported only if it loads just as one of the ends does.
    const isRight = found.length
      ? found.length === 1 && ends.every((end) => reached.includes(end))
      : ends.includes(loaded(half));
    if (!isRight) wrong.push(`${saved}: ${found} ${ends.map((end) => reached.includes(end))}`);
  }
  expect(wrong).toEqual([]);
});
