import { loneGguf } from '../analysis/exports/exports';
import { isFree, tokensInUse } from '../analysis/placeholders/families';
import { looksLikePlaceholder } from '../analysis/placeholders/placeholder-names';
import { rolesOf } from '../analysis/tokens/catalog';
import { rowCount } from '../analysis/weights/embedding';
import { rowState } from '../analysis/weights/rows';
import { Refusal } from '../edits/plan';
import type { Folder } from '../folder/folder';
import { loadsOf } from '../loaders/loads';
import { checkedFiles } from '../rules/support/reporting';
import { memoize } from '../text/keeping';
import { count, list, quote } from '../text/wording';
import { hiddenChanges, retokenizedText, splitAlike } from './compare-encoding';
import { compareExport } from './compare-export';
import { type SettingChange, settingChanges } from './compare-settings';
import { tableChanges } from './compare-tables';
import { areNone, tokenChanges, type TokenChanges } from './compare-tokens';
import { type Comparison, templateCaution, VERDICTS } from './comparison';
import { requireTokenizer } from './packed';

const changesBetween = memoize((old: Folder) =>
  memoize((now: Folder) => {
    const tokens = tokenChanges(old, now);
    const tables = tableChanges(old, now);
    const settings = [...settingChanges(old, now), ...tables.map(({ setting }) => setting)];
    const showsNothing = settings.length === 0 && areNone(tokens);
    return {
      tokens,
      settings: showsNothing ? hiddenChanges(old, now) : settings,
      entries: tables.flatMap(({ entries }) => entries),
    };
  }),
);

/** It probes through the new folder, so run it through `withAnswers` on that one. */
export function compare(old: Folder, now: Folder): Comparison {
  for (const [side, folder] of [
    ['old', old],
    ['new', now],
  ] as const) {
    const unreadable = checkedFiles(folder).find(({ facts }) => !facts.whole);
    requireTokenizer(folder);
    if (unreadable) throw new Refusal(`${unreadable.name} of the ${side} folder cannot be read: see its findings.`);
  }
  if (loneGguf(old) ?? loneGguf(now)) return compareExport(old, now);
  const { tokens, settings, entries } = changesBetween(old)(now);
  const { verdict, reason } = judge(old, now, tokens, settings, entries);
  return { verdict, headline: VERDICTS[verdict], reason, ...tokens, settings };
}

function judge(
  old: Folder,
  now: Folder,
  tokens: TokenChanges,
  settings: SettingChange[],
  entries: string[],
): Pick<Comparison, 'verdict' | 'reason'> {
  const { moved, renamed, added, removed } = tokens;
  const [first] = moved;
  if (first)
    return {
      verdict: 'incompatible',
      reason: `${count(moved.length, 'token')} moved to other rows: ${quote(first.content)} was ID ${first.old} and is ${first.new}.`,
    };
  const isLearnt = (content: string) =>
    !loadsOf(old).shown.added.tokens.has(content) && !looksLikePlaceholder(content, old.configuration);
  const replaced = renamed.filter((change) => isLearnt(change.old));
  if (replaced[0]) {
    return {
      verdict: 'incompatible',
      reason: `${count(replaced.length, 'row')} of the vocabulary now ${replaced.length > 1 ? 'stand' : 'stands'} for other text: ID ${replaced[0].id} was ${quote(replaced[0].old)} and is ${quote(replaced[0].new)}.`,
    };
  }
  const reused = renamed.find((change) => hasOtherUse(old, now, change));
  if (reused) {
    const before = useOf(old, reused.old);
    const after = useOf(now, reused.new);
    return {
      verdict: 'incompatible',
      reason: `ID ${reused.id} was trained as ${quote(reused.old)}, ${before}, and is now ${quote(reused.new)}, ${after}.`,
    };
  }
  const was = loadsOf(old).known;
  const is = loadsOf(now).known;
  if (!was || !is)
    return {
      verdict: 'unknown',
      reason: `${was ? 'The new folder has no' : is ? 'The old folder has no' : 'Neither folder has a'} vocabulary whose IDs we know, so only added tokens and settings were compared.`,
    };
  if (is.verdict === 'raises') return { verdict: 'unknown', reason: 'The new folder does not load: see its findings.' };
  if (settings.length === 0 && areNone(tokens))
    return { verdict: 'same', reason: 'Both folders load as the same tokenizer.' };

  const rows = rowCount(old) ?? was.added.rows;
  const needed = is.added.rows + added.filter(({ id }) => id === null).length;
  const claimed = renamed.filter(
    (change) => looksLikePlaceholder(change.old, old.configuration) && !isFree(now, change.new),
  );
  const untrained = [...added, ...claimed].filter(({ id }) => id === null || rowState(now, id) !== 'trained').length;
  const grows = needed > Math.max(rows, was.added.rows);
  const witness = retokenizedText(old, now, tokens, entries);
  const isUnproven = !witness && !splitAlike(old, now, settings);
  const cautions = [
    witness,
    grows && !rowCount(old) ? 'The old folder has no config.json to tell whether it has spare rows already.' : '',
    untrained ? `${count(untrained, 'new token')} ${untrained > 1 ? 'need' : 'needs'} training.` : '',
    isUnproven ? 'A step that splits text has changed. No text that we tried gets other IDs, but others may.' : '',
    !witness && !isUnproven && removed.length ? 'Some texts may be split differently than in training.' : '',
    !witness && settings.some(({ area }) => area === 'library')
      ? 'Servers that use the tokenizers library may encode differently.'
      : '',
    templateCaution(settings.filter(({ area }) => area === 'template')),
  ];

  const reason = grows
    ? `No token moved, but the embedding must grow from ${rows} to ${needed} rows.`
    : 'No token moved.';
  return {
    verdict: witness ? 'retokenized' : isUnproven ? 'unknown' : grows ? 'resize' : 'as-is',
    reason: [reason, ...cautions].filter(Boolean).join(' '),
  };
}

function useOf(folder: Folder, content: string): string {
  const roles = rolesOf(loadsOf(folder).main, content);
  if (roles.length) return `the ${list(roles)} token`;
  return loadsOf(folder).shown.added.tokens.get(content)?.flags.special
    ? 'a special token'
    : 'a token that stays in decoded text';
}

/** A plain rename keeps a row's use, and a placeholder has none. */
function hasOtherUse(old: Folder, now: Folder, change: Comparison['renamed'][number]): boolean {
  const isPlaceholder = (folder: Folder, content: string) =>
    looksLikePlaceholder(content, folder.configuration) && !tokensInUse(folder).has(content);
  const before = rolesOf(loadsOf(old).main, change.old);
  const after = rolesOf(loadsOf(now).main, change.new);
  if (isPlaceholder(old, change.old) || isPlaceholder(now, change.new) || before.some((role) => after.includes(role)))
    return false;
  return useOf(old, change.old) !== useOf(now, change.new);
}
