import { rolesOf } from '../analysis/tokens/catalog';
import { nameMentions, placeOf } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import { FLAGS } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { count, quote } from '../text/wording';
import type { Draft, Rule } from './rule';

/** It shows only across folders, so `workspace/survey.ts` reports it. */
export const oddCheckpoint: Rule = {
  name: 'odd-checkpoint',
  severity: 'info',
  when: 'Most checkpoints of a run, such as `checkpoint-500`, have the same added tokens, IDs, flags and roles, and this one has others.',
  quiet: 'No more than half of the checkpoints that were checked agree.',
};

/** What each added token loads as, in words. Nothing where the IDs are unknown. */
export function tokenState(folder: Folder): Map<string, string> | undefined {
  const load = loadsOf(folder).known;
  if (!load) return undefined;
  const { main } = loadsOf(folder);
  const states = load.added.tokens.values().map(({ content, id, flags }) => {
    const details = [...rolesOf(main, content), ...FLAGS.filter((flag) => flags[flag])];
    return [content, `ID ${id}${details.length ? ` (${details.join(', ')})` : ''}`] as const;
  });
  return new Map(states.sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function oddCheckpointDrafts(folder: Folder, siblings: { folder: Folder; count: number }): Draft[] {
  const own = tokenState(folder);
  const usual = tokenState(siblings.folder);
  if (!own || !usual) return [];
  const [token, ...others] = [...new Set([...own.keys(), ...usual.keys()])].filter(
    (content) => own.get(content) !== usual.get(content),
  );
  if (token === undefined) return [];
  const [mention] = nameMentions(folder, token);
  return [
    {
      at: mention ? placeOf(mention) : { file: folder.tables[0]?.file ?? folder.firstName, start: 0, end: 0 },
      token,
      message: `${quote(token)} is ${own.get(token) ?? 'no token'} here, but ${usual.get(token) ?? 'no token'} in ${count(siblings.count, 'other checkpoint')} of this run.${others.length ? ` ${count(others.length, 'more token differs', 'more tokens differ')}.` : ''} Compare them before you resume from this one.`,
    },
  ];
}
