import { LRUCache } from 'lru-cache';
import { isPrinted } from '../../analysis/dataset/lost';
import { Folder } from '../../folder/folder';
import { loadsOf } from '../../loaders/loads';
import { entryOf, isDefined, uniqueBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { nearMatch } from '../../text/near-match';
import { list, quote } from '../../text/wording';
import type { Rule } from '../rule';
import { FOR_OTHER_TRAINERS } from './wording';

const USUAL_ROLES = ['system', 'user', 'assistant', 'tool'];
const MEANT: Record<string, string> = {
  human: 'user',
  gpt: 'assistant',
  bot: 'assistant',
  ai: 'assistant',
  model: 'assistant',
  observation: 'tool',
  function_response: 'tool',
};

/** The template has a string that is this very role, so it has a branch for it. */
const isNamed = (folder: Folder, role: string): boolean =>
  loadsOf(folder).main.templates.some(({ source }) =>
    new RegExp(`(==|!=|\\bin\\b[^%}]*?)\\s*['"]${role.replace(/\W/g, '.')}['"]`).test(source),
  );

const rolesOfTemplate = memoize((folder: Folder) => {
  const known = new LRUCache<string, boolean>({ max: 1000, memoMethod: (role) => isNamed(folder, role) });
  return (role: string) => USUAL_ROLES.includes(role) || known.memo(role.slice(0, 100));
});

export const unknownRole: Rule = {
  name: 'unknown-role',
  severity: 'error',
  when: "A message has a role that the template drops, or prints as it stands, such as ShareGPT's `human` and `gpt`. TRL does not translate them. It is an error if the trainer raises on the row, and else a warning.",
  quiet: 'The role is `system`, `user`, `assistant` or `tool`, or the template tests for it.',
  harm: ['has an unknown role', 'have an unknown role'],
  checkRecord(record) {
    const isKnown = rolesOfTemplate(record.trainer.folder);
    const turns = uniqueBy(
      record.sides.flatMap((side) => side.turns ?? []).filter(({ role }) => !isKnown(role)),
      ({ role }) => role,
    );
    const [first] = turns;
    if (!first) return undefined;

    const raises = record.obstacle !== undefined || record.examples.some(({ lacksReply }) => lacksReply);
    const dropped = turns.filter((turn) =>
      record.examples.some((example) => example.source.turns?.includes(turn) && !isPrinted(record, example, turn)),
    );
    const effect = raises
      ? 'the trainer raises on this row'
      : dropped.length > 0
        ? `what ${dropped.length < turns.length ? `${list(dropped.map(({ role }) => quote(role)))} ${dropped.length > 1 ? 'say' : 'says'}` : 'they say'} never reaches the model`
        : 'it prints a header that the model will not get in a chat';
    const meant = turns.map(({ role }) => entryOf(MEANT, role.toLowerCase()) ?? nearMatch(role, USUAL_ROLES));
    const renames = turns.map(({ role }, index) => `${quote(role)} to "${meant[index]}"`);
    return {
      cause: first.role,
      token: first.role,
      path: first.rolePath,
      severity: raises ? 'error' : 'warning',
      fact: `The chat template does not know the ${turns.length > 1 ? 'roles' : 'role'} ${list(turns.map(({ role }) => quote(role)))}, so ${effect}.`,
      remedy: `${meant.every(isDefined) ? `Rename ${list(renames)}.` : 'Use "system", "user", "assistant" or "tool".'}${record.trainer.layout.shape === 'conversations' ? ` ${FOR_OTHER_TRAINERS}` : ''}`,
      explainsRest: true,
    };
  },
};
