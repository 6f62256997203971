import type { Merges } from '../formats/merges';
import { booleanOf, membersOf, plain } from '../json/nodes';
import { winningTemplates } from '../model/chat';
import { GENERIC_CLASS } from '../model/class-choice';
import type { Folder } from '../model/folder';
import { stopIds } from '../model/generation';
import { allRoles, mainLoad } from '../model/load';
import { wrappingOf } from '../model/wrapping';
import { count, list, quote, shorten, visible } from '../text/wording';

/** A difference other than in the tokens themselves. */
export interface SettingChange {
  /** `library` is a part of the pipeline that only the tokenizers library applies. */
  area: 'roles' | 'stop' | 'merges' | 'pipeline' | 'library' | 'template';
  name: string;
  old: string | null;
  new: string | null;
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
  new Map(allRoles(mainLoad(folder)).map(([role, { content }]) => [role, quote(content)]));

const stops = (folder: Folder): Settings | undefined =>
  (folder.nameOf('modelConfig') ?? folder.nameOf('generationConfig'))
    ? new Map([['eos_token_id', [...new Set(stopIds(folder))].sort((a, b) => a - b).join(', ') || 'none']])
    : undefined;

/** Fields that change no ID, and those at the value that a missing one has. */
function isNoise(key: string, value: unknown): boolean {
  if (key === 'trim_offsets' || key === 'str_rep') return true;
  return key === 'use_regex' || key === 'split' ? value === true : value === null || value === false || value === '';
}

/** One spelling for the forms that different versions of the library save. */
function canonical(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(canonical);
  if (typeof value !== 'object' || value === null) return value;
  const step = { ...value } as Record<string, unknown>;
  if (step.type === 'Metaspace')
    Object.assign(step, {
      prepend_scheme: step.prepend_scheme ?? (step.add_prefix_space === false ? 'never' : 'always'),
      add_prefix_space: null,
    });
  const fields = Object.entries(step).filter(([key, field]) => !isNoise(key, field));
  return Object.fromEntries(
    fields.sort(([a], [b]) => a.localeCompare(b)).map(([key, field]) => [key, canonical(field)]),
  );
}

function pipeline(folder: Folder): Settings | undefined {
  const facts = folder.facts('tokenizer');
  if (!facts?.pipeline) return undefined;
  const steps = ['normalizer', 'pre_tokenizer', 'decoder', 'truncation', 'padding'].map((key): [string, unknown] => {
    const step = plain(folder.setting('tokenizer', key)) as { type?: string } | null;
    return [key, key === 'decoder' && step?.type === 'ByteLevel' ? { type: step.type } : step];
  });
  const options = membersOf(folder.setting('tokenizer', 'model')).filter(
    ({ key, value }) => value.type !== 'table' && key.value !== 'type',
  );
  const all = [...steps, ...options.map(({ key, value }): [string, unknown] => [`model.${key.value}`, plain(value)])];
  const settings = new Map(
    all.filter(([key, value]) => !isNoise(key, value)).map(([key, value]) => [key, JSON.stringify(canonical(value))]),
  );
  const wrapping = wrappingOf(folder, mainLoad(folder));
  for (const side of ['before', 'after'] as const) {
    const tokens = wrapping?.[side] ?? facts.pipeline[side].map(({ content }) => content);
    if (tokens.length) settings.set(`added ${side} a text`, list(tokens.map(quote)));
  }
  return settings;
}

/** The class, and those of the config's settings that change how it encodes. */
function classSettings(folder: Folder, withWrapping: boolean): Settings | undefined {
  const { name, generic, textSettings } = mainLoad(folder).choice;
  if (!name || !folder.nameOf('tokenizerConfig')) return undefined;
  const defaults = {
    split_special_tokens: false,
    ...textSettings,
    ...(withWrapping && { add_bos_token: false, add_eos_token: false }),
  };
  const values = Object.entries(defaults).map(
    ([key, usual]) => [key, booleanOf(folder.setting('tokenizerConfig', key)) ?? usual] as const,
  );
  // A null leaves the choice to the class, which then saves what it chose.
  return new Map([
    ['tokenizer_class', generic ? GENERIC_CLASS : name],
    ...values.map(
      ([key, value]) => [key, String(value ?? (key === 'add_prefix_space' && name === 'LlamaTokenizer'))] as const,
    ),
  ]);
}

/** A class of transformers 5 that rebuilds the pipeline reads none of these steps. */
function pipelineChanges(old: Folder, now: Folder): SettingChange[] {
  const rebuilt = [old, now].every((folder) => mainLoad(folder).choice.kind === 'rebuilds');
  const withWrapping = [old, now].every((folder) => !folder.nameOf('tokenizer'));
  const steps = differences('pipeline', pipeline(old), pipeline(now)).map((change) =>
    /^(padding|truncation)$/.test(change.name) || (rebuilt && !change.name.startsWith('added '))
      ? { ...change, area: 'library' as const }
      : change,
  );
  return [...differences('pipeline', classSettings(old, withWrapping), classSettings(now, withWrapping)), ...steps];
}

const templates = (folder: Folder): Settings =>
  new Map(
    winningTemplates(folder).map(({ name, source }) => [name, source.replace(/\r\n?/g, '\n').replace(/\n$/, '')]),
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
  ...[...pipelineChanges(old, now), ...differences('template', templates(old), templates(now))].map(excerpted),
];
