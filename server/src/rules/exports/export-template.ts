import { sampledTemplate } from '../../analysis/chat/sampler';
import { changedTemplate } from '../../analysis/exports/exports';
import { constructsRefused, thinkingChanges } from '../../analysis/exports/served-template';
import { spliceText } from '../../edits/marking/tags';
import { removeFrom } from '../../edits/settings';
import { rewrite } from '../../edits/template';
import { Folder } from '../../folder/folder';
import { tablesAreWhole } from '../../folder/slots';
import { FILE } from '../../formats/file-kinds';
import { Template } from '../../formats/template';
import { type Construct } from '../../loaders/llama-cpp/engine-syntax';
import type { Export } from '../../loaders/llama-cpp/export';
import { LLAMA_CPP_BUILD } from '../../loaders/llama-cpp/refusals';
import { membersOf } from '../../syntax/json/nodes';
import { groupBy, type NonEmpty } from '../../text/collections';
import { place } from '../../text/span';
import { likewise, quote, visible } from '../../text/wording';
import type { Rule } from '../rule';
import { exportDrafts, type ExportFault } from './export-drafts';

export const exportTemplate: Rule = {
  name: 'export-template',
  severity: 'error',
  when: "llama-server does not start with the chat template: it has syntax that llama.cpp's Jinja lacks, or a plain chat reaches a filter, test or method that it lacks. It is a warning if the export gets another template than transformers uses, or none: transformers prefers `chat_template.jinja`, and the converter the key in `tokenizer_config.json`. It is info for a GGUF file with no template at all, since some programs bring their own, and where `enable_thinking`, which the server turns on, changes the prompt.",
  fixes: 'Write what means the same in both. Remove that key.',
  check: (folder) =>
    exportDrafts(folder, (exported) => {
      const faults = faultsOfChoice(folder, exported);
      return faults.length ? faults : faultsWhenServed(folder, exported);
    }),
};

function faultsWhenServed(folder: Folder, { templates }: Export): ExportFault[] {
  // It is the export's too, and stands where it can be underlined.
  const template = templates.some(({ name }) => name === 'default') ? sampledTemplate(folder)?.template : undefined;
  if (!template) return [];
  const byKind = [...groupBy(constructsRefused(folder, template), ({ what }) => what).values()];
  return byKind.length ? byKind.map((constructs) => refused(folder, template, constructs)) : thinking(folder, template);
}

function refused(folder: Folder, template: Template, constructs: NonEmpty<Construct>): ExportFault {
  const [first, ...others] = constructs;
  const splices = constructs.flatMap(({ respelling = [] }) => respelling);
  const plan = () => ({ edits: rewrite(folder, template, spliceText(template.source, splices)) });
  return {
    at: template.placeOf(first),
    fact: `does not start in llama-server ${LLAMA_CPP_BUILD}, whose Jinja lacks ${visible(first.what)}.${likewise(others.length, 'place')}`,
    remedy: first.remedy,
    related: others.map((other) => ({ at: template.placeOf(other), message: 'Here too.', sameFault: true })),
    fixes: constructs.every(({ respelling }) => respelling)
      ? [{ title: 'Write it so that llama.cpp reads it too', plan }]
      : [],
    isMendedLater: true,
  };
}

function thinking(folder: Folder, template: Template): ExportFault[] {
  if (!thinkingChanges(folder, template)) return [];
  return [
    {
      at: template.placeOf(template.tokens.find(({ text }) => text === 'enable_thinking')),
      severity: 'info',
      fact: 'gets another prompt in llama-server than in transformers, since the server turns enable_thinking on.',
      remedy: 'Unless you trained with enable_thinking=True, run it with --reasoning off.',
      needsNoExport: true,
    },
  ];
}

function faultsOfChoice(folder: Folder, exported: Export): ExportFault[] {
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
  const severity = exported.file !== undefined && exported.templates.length === 0 ? 'info' : 'warning';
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
      severity,
      fact,
      remedy: `The converter prefers this key to ${used.at.file}. Remove it.`,
      related: [{ at: used.head, message: 'transformers uses this one.', sameFault: true }],
      fixes: [{ title: `Remove chat_template, and keep ${used.at.file}`, plan: () => ({ edits }) }],
    },
  ];
}
