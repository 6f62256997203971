import { cursorAt } from '../json/nodes';
import { winningTemplates } from '../model/chat';
import type { Folder } from '../model/folder';
import { stopFile } from '../model/generation';
import { targetLoads, type Load } from '../model/load';
import { TARGET_NAMES } from '../model/targets';
import type { Span } from '../text/span';
import { keysAt } from './key-docs';
import { code } from './markdown';

const REBUILT = ['normalizer', 'pre_tokenizer', 'decoder'];

/** What a key does, and whether each target reads it in this folder. */
export function keyHover(folder: Folder, file: string, offset: number): { markdown: string; span: Span } | undefined {
  const source = folder.file(file)!;
  const { path, node, onKey } = cursorAt(source.facts.root, offset);
  const key = path.at(-1);
  const docs = keysAt(source.kind, path.slice(0, -1));
  if (!onKey || !node || key === undefined || !Object.hasOwn(docs, key)) return undefined;
  const isModelConfig = source.kind === 'modelConfig' || source.kind === 'generationConfig';
  const lines = isModelConfig
    ? stopNote(folder, file, key)
    : targetLoads(folder).map((load) => `- ${TARGET_NAMES[load.target]}: ${fate(folder, load, file, path[0]!)}`);
  return { markdown: `${code(key)}\n\n${docs[key]}\n\n${lines.join('\n')}`.trim(), span: node };
}

function stopNote(folder: Folder, file: string, key: string): string[] {
  if (key !== 'eos_token_id') return [];
  return [
    file === stopFile(folder)
      ? 'This is the one that `generate()` reads.'
      : '`generate()` does not read this one: `generation_config.json` wins.',
  ];
}

function fate(folder: Folder, load: Load, file: string, key: string): string {
  const { choice } = load;
  const { facts, kind } = folder.file(file)!;
  if (choice.kind === 'unmodelled') return 'unknown, as we do not model its class';
  if (!load.files.includes(file))
    return load.target === 'tokenizers'
      ? 'not read: it opens only `tokenizer.json`'
      : 'not read: the config has `added_tokens_decoder`';
  const setting = facts.specials.get(key);
  if (setting && !load.specials.used.includes(setting)) return 'not read: another setting wins';
  if (kind === 'tokenizer') {
    if (key === 'added_tokens' && !load.tables.includes(facts.table!))
      return 'not read: the class takes `added_tokens_decoder`';
    if (choice.kind === 'rebuilds' && REBUILT.includes(key)) return `not read: ${code(choice.name!)} builds its own`;
    if (key === 'post_processor' && choice.wraps)
      return choice.name ? `${code(choice.name)} builds its own` : 'depends on the class';
  }
  if (key === 'chat_template' && !winningTemplates(folder).some(({ at }) => at.file === file))
    return 'not read: a template file wins';
  if (/^add_[be]os_token$/.test(key) && folder.nameOf('tokenizer') && (load.target === 'v5' || !choice.wraps)) {
    return 'not read: the post-processor of `tokenizer.json` decides';
  }
  if (key !== 'tokenizer_class' || !choice.name) return 'read';
  return `${choice.forced ? 'overruled by `model_type`; ' : ''}loads as ${code(choice.name)}${choice.kind === 'rebuilds' ? ', which rebuilds the pipeline' : ''}`;
}
