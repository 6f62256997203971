import { type Retokenization, retokenizationsOf } from '../../analysis/exports/retokenization';
import { setSettings } from '../../edits/settings';
import { Folder } from '../../folder/folder';
import { FILE } from '../../formats/file-kinds';
import { type Export } from '../../loaders/llama-cpp/export';
import { loadsOf } from '../../loaders/loads';
import { COPY_PIECES, describeRetokenization } from '../../phrases/exports';
import { place } from '../../text/span';
import type { Rule } from '../rule';
import { classPlace, onFlag } from '../support/reporting';
import { exportDrafts, type ExportFault, placeOfToken } from './export-drafts';
import { declaring } from './export-token';

export const exportRetokenized: Rule = {
  name: 'export-retokenized',
  severity: 'warning',
  when: 'llama.cpp gives a chat, or ordinary text, other IDs than transformers did in training. The scores of a SentencePiece model are lost without `tokenizer.model`; a marker is not matched whole, or loses `lstrip` or `rstrip`; only one of the two puts a space before a text or after a special token; or llama-server puts a BOS before the prompt, or an EOS after it, that the template does not print.',
  quiet: 'An embedding model adds its EOS.',
  fixes:
    'For a marker that is not matched whole, list the added tokens in `tokenizer_config.json`. For a BOS or an EOS, turn `add_bos_token` or `add_eos_token` off there, if transformers then gives the same IDs.',
  check: (folder) =>
    exportDrafts(folder, (exported) =>
      retokenizationsOf(folder, exported).map((change) => ({
        ...remedyFor(folder, exported, change),
        fact: describeRetokenization(change),
      })),
    ),
};

function remedyFor(folder: Folder, exported: Export, change: Retokenization): Omit<ExportFault, 'fact'> {
  if (change.cause === 'scores') return { at: classPlace(folder), remedy: COPY_PIECES };
  const { token } = change;
  if (change.cause === 'wrapping') return { token, ...unwrapping(folder, exported, change.role) };
  if (change.cause === 'split') {
    const listing = { remedy: `List it under extra_special_tokens in ${FILE.tokenizerConfig}.` };
    return {
      at: placeOfToken(folder, change.token),
      token,
      ...(loadsOf(folder).conversion?.way === 'merges' ? listing : declaring(folder)),
    };
  }
  if (change.cause === 'strip') {
    const source = loadsOf(folder).main.added.tokens.get(change.token)?.source;
    const remedy = `Before training, turn ${change.flag} off. After it, take that white space out of the chat template.`;
    return { ...(source ? onFlag(folder, source, change.flag) : { at: classPlace(folder) }), token, remedy };
  }
  const key = token === undefined ? 'add_prefix_space' : 'legacy';
  const setting = folder.setting('tokenizerConfig', key);
  const override = `--override-kv tokenizer.ggml.add_space_prefix=bool:${!change.isAdded}`;
  const before = token === undefined ? '' : 'Before training, set "legacy": true, so that both add it. After it, ';
  return {
    at: setting ? place(folder.configName, setting) : classPlace(folder),
    needsNoExport: true,
    remedy: `${before}${before ? 'run' : 'Run'} llama.cpp with ${override}.`,
  };
}

function unwrapping(folder: Folder, exported: Export, role: 'bos' | 'eos'): Omit<ExportFault, 'fact'> {
  const key = `add_${role}_token`;
  const at = folder.placeOfSetting('tokenizerConfig', key) ?? classPlace(folder);
  if (role === 'bos' && exported.insistsOnBos)
    return {
      at,
      remedy: 'llama.cpp insists on it for this model, so start the template with {{ bos_token }} before training.',
    };
  const override = `llama-server with --override-kv tokenizer.ggml.${key}=bool:false`;
  const canEdit = folder.subject.kind === 'folder' && folder.facts('tokenizerConfig')?.root?.type === 'object';
  const edits = canEdit ? setSettings(folder, FILE.tokenizerConfig, [[key, false]]) : [];
  const wrappingsIn = (one: Folder) => JSON.stringify([loadsOf(one).v4.wrapping, loadsOf(one).v5.wrapping]);
  if (!canEdit || wrappingsIn(folder.edited(edits)) !== wrappingsIn(folder))
    return { at, needsNoExport: true, remedy: `Run ${override}.` };
  return {
    at,
    remedy: `Set ${key} to false, which changes no ID in transformers, or run ${override}.`,
    fixes: [{ title: `Set ${key} to false`, plan: () => ({ edits }) }],
  };
}
