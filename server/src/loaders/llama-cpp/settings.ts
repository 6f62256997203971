import { Folder } from '../../folder/folder';
import { type GgufTokenizer } from '../../formats/gguf';
import { textSections } from '../../formats/kinds/model-config';
import { Template } from '../../formats/template';
import { booleanOf, get, integerOf, isSet } from '../../syntax/json/nodes';
import type { Architecture } from './ways';

// The roles and templates that the converter takes from a folder: see `SpecialVocab` in gguf-py.

/** A role's ID comes from tokenizer.json's added tokens, or else from config.json. */
export function convertedRoles(folder: Folder, size: number): Map<string, number> {
  const specials = folder.facts('tokenizerConfig')?.specials;
  const { table, pipeline } = folder.facts('tokenizer') ?? {};
  const named = (role: string) => specials?.get(`${role}_token`)?.tokens[0]?.content;
  const eos = named('eos') ?? named('sep');
  // A post-processor that ends every text with another token makes that one EOS.
  const last = pipeline?.after.at(-1)?.content ?? eos;
  const contents = {
    bos: named('bos') ?? named('cls'),
    eos: last,
    eot: last === eos ? undefined : eos,
    unk: named('unk'),
    pad: named('pad'),
  };
  const sections = textSections(folder.facts('modelConfig')?.root);
  return new Map(
    Object.entries(contents).flatMap(([role, content]) => {
      const inTable = table?.entries.find((entry) => entry.content === content)?.id;
      const inConfig =
        role === 'eot' ? undefined : integerOf(sections.map((section) => get(section, `${role}_token_id`)).find(isSet));
      const id = [inTable, inConfig].find((candidate) => candidate !== undefined && candidate < size);
      return id === undefined ? [] : [[role, id]];
    }),
  );
}

/** The key in tokenizer_config.json wins, even as null. */
export function convertedTemplates(folder: Folder): Template[] {
  const config = folder.facts('tokenizerConfig');
  if (!config || folder.setting('tokenizerConfig', 'chat_template')) return config?.templates ?? [];
  return folder.nameOf('template')
    ? folder.templates.filter(({ isFile }) => isFile)
    : (folder.facts('processorTemplate')?.templates ?? []);
}

export function convertedSpace(folder: Folder, { space }: Architecture): boolean {
  const setting = folder.setting('tokenizerConfig', 'add_prefix_space');
  return space === 'as-set' && setting ? booleanOf(setting) === true : space !== 'never';
}

/** Whether the file gets add_bos_token and add_eos_token. The config beats the post-processor. */
export function convertedWrapping(folder: Folder): Pick<GgufTokenizer, 'addsBos' | 'addsEos'> {
  const { before = [], after = [] } = folder.facts('tokenizer')?.pipeline ?? {};
  const specials = folder.facts('tokenizerConfig')?.specials;
  const isBos = (content: string) =>
    !specials || ['bos_token', 'cls_token'].some((key) => specials.get(key)?.tokens[0]?.content === content);
  return {
    addsBos: booleanOf(folder.setting('tokenizerConfig', 'add_bos_token')) ?? (before[0] && isBos(before[0].content)),
    addsEos: booleanOf(folder.setting('tokenizerConfig', 'add_eos_token')) ?? after.length > 0,
  };
}
