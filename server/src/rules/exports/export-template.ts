import { changedTemplate } from '../../analysis/exports/exports';
import { removeFrom } from '../../edits/settings';
import { Folder } from '../../folder/folder';
import { tablesAreWhole } from '../../folder/slots';
import { FILE } from '../../formats/file-kinds';
import type { Export } from '../../loaders/llama-cpp/export';
import { membersOf } from '../../syntax/json/nodes';
import { place } from '../../text/span';
import { quote } from '../../text/wording';
import type { Rule } from '../rule';
import { exportDrafts, type ExportFault } from './export-drafts';

export const exportTemplate: Rule = {
  name: 'export-template',
  severity: 'warning',
  when: 'The export gets another chat template than transformers uses, or none. transformers prefers `chat_template.jinja`, and the converter the key in `tokenizer_config.json`. For a GGUF file with no template at all it is info, since some programs bring their own.',
  fixes: 'Remove that key.',
  check: (folder) => exportDrafts(folder, (exported) => faultsIn(folder, exported)),
};

function faultsIn(folder: Folder, exported: Export): ExportFault[] {
  const changed = tablesAreWhole(folder) ? changedTemplate(folder, exported) : undefined;
  if (!changed) return [];
  const { used, other } = changed;
  const named = used.name === 'default' ? 'chat template' : `template ${quote(used.name)}`;
  const fact = other
    ? `has another ${named} than transformers uses, so llama.cpp may write chats otherwise than in training.`
    : `has no ${named}, so a program that runs it must bring the same one.`;
  const root = folder.facts('tokenizerConfig')?.root;
  const keys = membersOf(root).filter(({ key }) => key.value === 'chat_template');
  // Some programs, such as Ollama, bring a template of their own.
  const severity = exported.file !== undefined && exported.templates.length === 0 ? 'info' : undefined;
  if (exported.file !== undefined || !keys[0] || root?.type !== 'object')
    return [
      {
        at: used.head,
        severity,
        fact,
        remedy: `Keep the template in ${FILE.template}, beside a ${FILE.tokenizerConfig}.`,
      },
    ];
  const edits = removeFrom(folder.configName, root, keys);
  return [
    {
      at: place(folder.configName, keys[0].key),
      fact,
      remedy: `The converter prefers this key to ${used.at.file}. Remove it.`,
      related: [{ at: used.head, message: 'transformers uses this one.', sameFault: true }],
      fixes: [{ title: `Remove chat_template, and keep ${used.at.file}`, plan: () => ({ edits }) }],
    },
  ];
}
