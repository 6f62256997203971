import type { Folder } from '../folder/folder';
import { stopFile } from '../folder/generation';
import { loadsOf } from '../loaders/loads';
import { titleOf } from '../loaders/targets';
import { cursorAt } from '../syntax/json/nodes';
import type { Span } from '../text/span';
import { keysAt } from './key-docs';
import { code } from './markdown';
import { stepHover } from './pipeline-docs';
import { abilityTable } from './template-hover';

/** What a key does, and whether each target reads it in this folder. */
export function keyHover(folder: Folder, file: string, offset: number): { markdown: string; span: Span } | undefined {
  const source = folder.textFile(file);
  if (!source) return undefined;
  const cursor = cursorAt(source.facts.root, offset);
  const { path, node, onKey } = cursor;
  if (!onKey && source.kind === 'tokenizer') return stepHover(source.facts.root, offset);
  const key = path.at(-1);
  const docs = keysAt(source.kind, cursor);
  if (!onKey || !node || key === undefined || !Object.hasOwn(docs, key)) return undefined;
  const isModelConfig = source.kind === 'modelConfig' || source.kind === 'generationConfig';
  const lines = isModelConfig
    ? stopNote(folder, file, key)
    : loadsOf(folder).targeted.map((load) => `- ${titleOf(load.target)}: ${load.fateOf(file, path[0] ?? key)}`);
  const template = key === 'chat_template' ? source.facts.templates.find(({ name }) => name === 'default') : undefined;
  const sections = [code(key), docs[key], lines.join('\n'), template && abilityTable(folder, template)];
  return { markdown: sections.filter(Boolean).join('\n\n'), span: node };
}

function stopNote(folder: Folder, file: string, key: string): string[] {
  if (key !== 'eos_token_id') return [];
  return [
    file === stopFile(folder)
      ? 'This is the one that `generate()` reads.'
      : '`generate()` does not read this one: `generation_config.json` wins.',
  ];
}
