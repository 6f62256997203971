import { structuredPatch } from 'diff';
import { differingSamples } from '../analysis/chat/abilities';
import { samplerFor } from '../analysis/chat/sampler';
import { comparableSource } from '../analysis/exports/exports';
import type { Folder } from '../folder/folder';
import { stopIds, vocabSize } from '../folder/generation';
import { isIdAlone } from '../formats/mention';
import { canonicalSteps } from '../formats/pipeline/sections';
import { loadsOf } from '../loaders/loads';
import { STEP_SECTIONS } from '../loaders/recipe';
import { allRoles } from '../loaders/specials';
import { booleanOf, plain } from '../syntax/json/nodes';
import { groupBy } from '../text/collections';
import { list, quote, shorten, visible } from '../text/wording';

/** A difference other than in the tokens themselves. */
export interface SettingChange {
  /** `library` is a part of the pipeline that only the tokenizers library applies. */
  area: 'roles' | 'stop' | 'model' | 'merges' | 'pipeline' | 'library' | 'template';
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

/** The size of the embedding, and the IDs that the model looks for, such as that of the image token. */
function modelSettings(folder: Folder): Settings | undefined {
  const facts = folder.facts('modelConfig');
  const ids = groupBy(facts?.mentions.filter(isIdAlone) ?? [], ({ key }) => key);
  ids.delete('eos_token_id');
  const size = vocabSize(folder)?.size;
  return (
    facts &&
    new Map([
      ...(size ? [['vocab_size', String(size)] as const] : []),
      ...[...ids].map(([key, all]) => [key, [...new Set(all.map(({ id }) => id))].join(', ')] as const),
    ])
  );
}

function pipeline(folder: Folder): Settings | undefined {
  const facts = folder.facts('tokenizer');
  if (!facts?.pipeline) return undefined;
  const steps = [...STEP_SECTIONS, 'truncation', 'padding'].flatMap((key) => {
    const all = canonicalSteps(key, plain(folder.setting('tokenizer', key)));
    return all.length ? [[key, JSON.stringify(all.length > 1 ? all : all[0])] as const] : [];
  });
  const options = Object.entries(canonicalSteps('model', plain(folder.setting('tokenizer', 'model')))[0] ?? {}).filter(
    ([key]) => key !== 'type',
  );
  const settings = new Map([
    ...steps,
    ...options.map(([key, value]) => [`model.${key}`, JSON.stringify(value)] as const),
  ]);
  const ids = [facts.pipeline.before, facts.pipeline.after].map((side) => side.map(({ id }) => id).join(' '));
  if (ids.some(Boolean)) settings.set("the post-processor's IDs", ids.join(' … ').trim());
  const wrapping = loadsOf(folder).main.wrapping;
  for (const side of ['before', 'after'] as const) {
    const tokens = wrapping?.[side] ?? facts.pipeline[side].map(({ content }) => content);
    if (tokens.length) settings.set(`added ${side} a text`, list(tokens.map(quote)));
  }
  return settings;
}

/** Without tokenizer.json, two more settings decide the tokens around a text. */
function classSettings(folder: Folder, withWrapping: boolean): Settings | undefined {
  const { settings } = loadsOf(folder).main.python;
  const written = (key: string): [string, string] => [
    key,
    String(booleanOf(folder.setting('tokenizerConfig', key)) ?? false),
  ];
  return settings && new Map([...settings, ...(withWrapping ? ['add_bos_token', 'add_eos_token'] : []).map(written)]);
}

/** A class of transformers 5 that rebuilds the pipeline reads none of these steps. */
function pipelineChanges(old: Folder, now: Folder): SettingChange[] {
  const rebuilt = [old, now].every((folder) => !loadsOf(folder).main.python.keepsSteps);
  const withWrapping = [old, now].every((folder) => !folder.nameOf('tokenizer'));
  const steps = differences('pipeline', pipeline(old), pipeline(now)).map((change) =>
    /^(padding|truncation)$/.test(change.name) || (rebuilt && !/^added |post-processor/.test(change.name))
      ? { ...change, area: 'library' as const }
      : change,
  );
  return [...differences('pipeline', classSettings(old, withWrapping), classSettings(now, withWrapping)), ...steps];
}

const LONGEST_DIFF = 2000;

function templateChanges(old: Folder, now: Folder): SettingChange[] {
  const before = templates(old);
  const after = templates(now);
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
  new Map(loadsOf(folder).main.templates.map(({ name, source }) => [name, comparableSource(source)]));

/** Long values are shown from where they part. */
function excerpted(change: SettingChange): SettingChange {
  let same = 0;
  while (change.old !== null && same < change.old.length && change.old[same] === change.new?.[same]) same++;
  const from = same > 60 ? same - 30 : 0;
  const excerpt = (value: string | null) => value && `${from ? '…' : ''}${visible(shorten(value.slice(from), 120))}`;
  return { ...change, old: excerpt(change.old), new: excerpt(change.new) };
}

export const templateSettings = (old: Folder, now: Folder): SettingChange[] => templateChanges(old, now).map(excerpted);

export const settingChanges = (old: Folder, now: Folder): SettingChange[] => [
  ...differences('roles', roles(old), roles(now)),
  ...differences('stop', stops(old), stops(now)),
  ...differences('model', modelSettings(old), modelSettings(now)),
  ...pipelineChanges(old, now).map(excerpted),
  ...templateSettings(old, now),
];
