import { textSections } from '../formats/kinds/model-config';
import { hasId, type IdMention } from '../formats/mention';
import { get, integerOf, isSet, itemsOf, type JsonNode, stringOf } from '../syntax/json/nodes';
import { groupBy } from '../text/collections';
import { place, type Place } from '../text/span';
import type { Folder } from './folder';

/** One `*_token_id` of a model's config: an ID, or a list of them. */
export interface IdSetting {
  file: string;
  key: string;
  node: JsonNode;
  mentions: IdMention[];
}

const CONFIGS = ['modelConfig', 'generationConfig'] as const;

/** Every place where the model's configs set `key`, the one that wins in each file first. */
export function idSettings(folder: Folder, key: string): IdSetting[] {
  return CONFIGS.flatMap((kind) => {
    const source = folder.ofKind(kind);
    if (!source?.facts.whole) return [];
    const mentions = groupBy(source.facts.mentions.filter(hasId), ({ entry }) => entry);
    return (kind === 'modelConfig' ? textSections(source.facts.root) : [source.facts.root])
      .map((section) => get(section, key))
      .filter(isSet)
      .map((node) => ({
        file: source.name,
        key,
        node,
        mentions: (node.type === 'array' ? node.items : [node]).flatMap((item) => mentions.get(item) ?? []),
      }));
  });
}

export const holdsText = (node: JsonNode): boolean => [node, ...itemsOf(node)].some(({ type }) => type === 'string');

/** The file that `generate()` takes its stop IDs from. With a generation config, config.json is not consulted. */
export const stopFile = (folder: Folder): string | undefined =>
  folder.nameOf('generationConfig') ?? folder.nameOf('modelConfig');

export const stopSetting = (folder: Folder): IdSetting | undefined =>
  idSettings(folder, 'eos_token_id').find(({ file }) => file === stopFile(folder));

export const stopIds = (folder: Folder): number[] => stopSetting(folder)?.mentions.map(({ id }) => id) ?? [];

/** The number of rows in the model's embedding. */
export function vocabSize(folder: Folder): { size: number; at: Place } | undefined {
  const config = folder.ofKind('modelConfig');
  // Where both stand, the one in text_config sizes the embedding.
  const node = textSections(config?.facts.whole ? config.facts.root : undefined)
    .map((section) => get(section, 'vocab_size'))
    .findLast(isSet);
  const size = integerOf(node);
  return config && node && size !== undefined && size > 0 ? { size, at: place(config.name, node) } : undefined;
}

/** False for a reward model, a classifier, an embedder, or a model that writes speech. */
export function generatesText(folder: Folder): boolean {
  const architectures = itemsOf(folder.setting('modelConfig', 'architectures')).map((node) => stringOf(node) ?? '');
  const scores = /Reward|Classification|Embedding|Ranking|MaskedLM|QuestionAnswering|CTC|ToSpeech|ToWaveform/;
  if (architectures.some((name) => scores.test(name)) || folder.nameOf('embedderModules')) return false;
  return (
    architectures.length === 0 ||
    folder.nameOf('generationConfig') !== undefined ||
    architectures.some((name) => /CausalLM|Generation|LMHead/.test(name))
  );
}
