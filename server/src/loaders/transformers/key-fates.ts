import type { Folder } from '../../folder/folder';
import type { Template } from '../../formats/template';
import type { Tokens } from './tokens';

const REBUILT = ['normalizer', 'pre_tokenizer', 'decoder'];

/** What transformers does with a top-level key of a file, in a few words of Markdown. */
export function fateOf(folder: Folder, tokens: Tokens, templates: Template[], file: string, key: string): string {
  const { choice, version, files, specials, tables } = tokens;
  const facts = folder.factsOf(file);
  const kind = folder.file(file)?.kind;
  const builder = `\`${choice.name}\``;
  if (choice.kind === 'unmodelled') return 'unknown, as we do not model its class';
  if (!files.includes(file)) return 'ignores it, as the config has `added_tokens_decoder`';
  const setting = facts.specials.get(key);
  if (setting && !specials.used.includes(setting)) return 'ignores it, as another setting wins';
  if (kind === 'tokenizer') {
    if (key === 'added_tokens' && !tables.some((table) => table === facts.table))
      return 'ignores it, as the class takes `added_tokens_decoder`';
    if (choice.kind === 'rebuilds' && REBUILT.includes(key)) return `ignores it, as ${builder} builds its own`;
    if (key === 'post_processor' && choice.wraps)
      return choice.name ? `${builder} builds its own` : 'depends on the class';
  }
  if (key === 'chat_template' && !templates.some(({ at }) => at.file === file))
    return 'ignores it, as a template file wins';
  if (/^add_[be]os_token$/.test(key) && folder.nameOf('tokenizer') && (version === 'v5' || !choice.wraps))
    return 'ignores it, as the post-processor of `tokenizer.json` decides';
  if (key !== 'tokenizer_class' || !choice.name) return 'uses it';
  return `${choice.forced ? 'overruled by `model_type`; ' : ''}loads as ${builder}${choice.kind === 'rebuilds' ? ', which rebuilds the pipeline' : ''}`;
}
