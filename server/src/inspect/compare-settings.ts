import { structuredPatch } from 'diff';
import { differingSamples } from '../analysis/chat/abilities';
import { samplerFor } from '../analysis/chat/sampler';
import { stopIds } from '../analysis/tokens/generation';
import type { Folder } from '../folder/folder';
import type { Merges } from '../formats/merges';
import { canonicalStep, saysNothing } from '../formats/pipeline-steps';
import { loadsOf } from '../loaders/loads';
import { allRoles } from '../loaders/specials';
import { booleanOf, membersOf, plain } from '../syntax/json/nodes';
import { count, list, quote, shorten, visible } from '../text/wording';

/** A difference other than in the tokens themselves. */
export interface SettingChange {
  /** `library` is a part of the pipeline that only the tokenizers library applies. */
  area: 'roles' | 'stop' | 'merges' | 'pipeline' | 'library' | 'template';
  name: string;
  old: string | null;
  new: string | null;
  /** For a template: the changed lines as a unified diff, and the sample chats whose text has changed. */
  diff?: string[];
  changedSamples?: string[];
}

type Settings = Map<string, string>;

function differences(
  area: SettingChange['area'],
  old: Settings | undefined,
  now: Settings | undefined,
): SettingChange[] {
  if (!old || !now) return [];
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => old.get(name) !== now.get(name))
    .map((name) => ({ area, name: visible(name), old: old.get(name) ?? null, new: now.get(name) ?? null }));
}

const roles = (folder: Folder): Settings =>
  new Map(allRoles(loadsOf(folder).main).map(([role, { content }]) => [role, quote(content)]));

const stops = (folder: Folder): Settings | undefined =>
  (folder.nameOf('modelConfig') ?? folder.nameOf('generationConfig'))
    ? new Map([['eos_token_id', [...new Set(stopIds(folder))].sort((a, b) => a - b).join(', ') || 'none']])
    : undefined;

function pipeline(folder: Folder): Settings | undefined {
  const facts = folder.facts('tokenizer');
  if (!facts?.pipeline) return undefined;
  const steps = ['normalizer', 'pre_tokenizer', 'decoder', 'truncation', 'padding'].map((key): [string, unknown] => [
    key,
    canonicalStep(key, plain(folder.setting('tokenizer', key))),
  ]);
  const options = membersOf(folder.setting('tokenizer', 'model'))
    .filter(({ key, value }) => value.type !== 'table' && key.value !== 'type')
    .map(({ key, value }): [string, unknown] => [`model.${key.value}`, plain(value)]);
  const telling = [...steps, ...options].filter(([, value]) => !saysNothing(undefined, value));
  const settings = new Map(telling.map(([key, value]) => [key, JSON.stringify(value)]));
  const wrapping = loadsOf(folder).main.pipeline.wrapping;
  for (const side of ['before', 'after'] as const) {
    const tokens = wrapping?.[side] ?? facts.pipeline[side].map(({ content }) => content);
    if (tokens.length) settings.set(`added ${side} a text`, list(tokens.map(quote)));
  }
  return settings;
}

/** Without tokenizer.json, two more settings decide the tokens around a text. */
function classSettings(folder: Folder, withWrapping: boolean): Settings | undefined {
  const { settings } = loadsOf(folder).main.pipeline;
  const written = (key: string): [string, string] => [
    key,
    String(booleanOf(folder.setting('tokenizerConfig', key)) ?? false),
  ];
  return settings && new Map([...settings, ...(withWrapping ? ['add_bos_token', 'add_eos_token'] : []).map(written)]);
}

/** A class of transformers 5 that rebuilds the pipeline reads none of these steps. */
function pipelineChanges(old: Folder, now: Folder): SettingChange[] {
  const rebuilt = [old, now].every((folder) => !loadsOf(folder).main.pipeline.keepsSteps);
  const withWrapping = [old, now].every((folder) => !folder.nameOf('tokenizer'));
  const steps = differences('pipeline', pipeline(old), pipeline(now)).map((change) =>
    /^(padding|truncation)$/.test(change.name) || (rebuilt && !change.name.startsWith('added '))
      ? { ...change, area: 'library' as const }
      : change,
  );
  return [...differences('pipeline', classSettings(old, withWrapping), classSettings(now, withWrapping)), ...steps];
}

const LONGEST_DIFF = 2000;

function templateChanges(old: Folder, now: Folder): SettingChange[] {
  const [before, after] = [templates(old), templates(now)];
  return differences('template', before, after).map((change) => {
    const [was, is] = [old, now].map((folder) => {
      const template = loadsOf(folder).main.templates.findLast(({ name }) => visible(name) === change.name);
      return template && !template.error ? samplerFor(folder, template) : undefined;
    });
    // A template on one line is compared tag by tag.
    const lines = (source: string | null) =>
      source === null ? '' : `${source.replace(/(?<=[%}]})(?=\{[{%])/g, '\n')}\n`;
    const hunks =
      structuredPatch('', '', lines(change.old), lines(change.new), '', '', { context: 1, maxEditLength: LONGEST_DIFF })
        ?.hunks ?? [];
    const diff = hunks.flatMap((hunk, index) => [...(index ? ['…'] : []), ...hunk.lines.map(visible)]);
    return { ...change, diff, changedSamples: was && is && differingSamples(was, is) };
  });
}

const templates = (folder: Folder): Settings =>
  new Map(
    loadsOf(folder).main.templates.map(({ name, source }) => [name, source.replace(/\r\n?/g, '\n').replace(/\n$/, '')]),
  );

/** Long values are shown from where they part. */
function excerpted(change: SettingChange): SettingChange {
  let same = 0;
  while (change.old !== null && same < change.old.length && change.old[same] === change.new?.[same]) same++;
  const from = same > 60 ? same - 30 : 0;
  const excerpt = (value: string | null) => value && `${from ? '…' : ''}${visible(shorten(value.slice(from), 120))}`;
  return { ...change, old: excerpt(change.old), new: excerpt(change.new) };
}

function mergeChanges(old: Folder, now: Folder): SettingChange[] {
  const [before, after] = [old, now].map(
    (folder) => folder.facts('tokenizer')?.merges ?? folder.facts('merges')?.merges,
  );
  if (!before || !after) return [];
  const lines = (merges: Merges) =>
    Array.from({ length: merges.rows.count }, (_, row) => merges.partsOf(row).slice(0, 2).join(' ')).filter(Boolean);
  const [was, is] = [lines(before), lines(after)];
  if (was.length === is.length && was.every((line, index) => line === is[index])) return [];
  const [wasSet, isSet] = [new Set(was), new Set(is)];
  const [added, removed] = [
    is.filter((line) => !wasSet.has(line)).length,
    was.filter((line) => !isSet.has(line)).length,
  ];
  const how = added + removed ? `${added} added, ${removed} removed` : 'in another order';
  return [
    { area: 'merges', name: 'merges', old: count(was.length, 'merge'), new: `${count(is.length, 'merge')}: ${how}` },
  ];
}

export const settingChanges = (old: Folder, now: Folder): SettingChange[] => [
  ...differences('roles', roles(old), roles(now)),
  ...differences('stop', stops(old), stops(now)),
  ...mergeChanges(old, now),
  ...[...pipelineChanges(old, now), ...templateChanges(old, now)].map(excerpted),
];
