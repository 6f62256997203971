import { type Retokenization, retokenizationsOf } from '../../analysis/exports/retokenization';
import { Folder } from '../../folder/folder';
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
  when: 'llama.cpp gives a chat, or ordinary text, other IDs than transformers did in training. The scores of a SentencePiece model are lost without `tokenizer.model`; a marker is not matched whole, or loses `lstrip` or `rstrip`; or only one of the two puts a space before a text or after a special token.',
  fixes: 'For a marker that is not matched whole, list the added tokens in `tokenizer_config.json`.',
  check: (folder) =>
    exportDrafts(folder, (exported) =>
      retokenizationsOf(folder, exported).map((change) => ({
        ...remedyFor(folder, change),
        fact: describeRetokenization(change),
      })),
    ),
};

function remedyFor(folder: Folder, change: Retokenization): Omit<ExportFault, 'fact'> {
  if (change.cause === 'scores') return { at: classPlace(folder), remedy: COPY_PIECES };
  const { token } = change;
  if (change.cause === 'split') return { at: placeOfToken(folder, change.token), token, ...declaring(folder) };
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
