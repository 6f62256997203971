import { departuresOf } from '../../analysis/exports/exports';
import { isFree } from '../../analysis/placeholders/families';
import { declareForConverter } from '../../edits/exports';
import { Folder } from '../../folder/folder';
import { vocabSize } from '../../folder/generation';
import { FILE } from '../../formats/file-kinds';
import { CONFIG_TABLE } from '../../formats/mention';
import type { Export } from '../../loaders/llama-cpp/export';
import { loadsOf } from '../../loaders/loads';
import { likewise, quote } from '../../text/wording';
import type { Rule } from '../rule';
import { sharingFinding } from '../support/reporting';
import { exportDrafts, type ExportFault, placeOfToken } from './export-drafts';

export const exportToken: Rule = {
  name: 'export-token',
  severity: 'error',
  when: 'A token is missing from the export, or its ID has another text there. For a SentencePiece model the converter reads added tokens from `added_tokens_decoder` and `added_tokens.json`, and transformers 5 writes neither.',
  quiet: 'The token is a free placeholder.',
  fixes: 'List the added tokens in `tokenizer_config.json`.',
  check: (folder) => exportDrafts(folder, (exported) => faultsIn(folder, exported)),
};

function faultsIn(folder: Folder, exported: Export): ExportFault[] {
  const departures = departuresOf(folder, exported).filter(({ content }) => !isFree(folder, content));
  return sharingFinding(folder, departures).map(([{ id, content, exported: there }, ...others]) => {
    const what =
      there === undefined
        ? `lacks ${quote(content)}, ID ${id}`
        : `has ${quote(there)} at ID ${id}, where the folder has ${quote(content)}`;
    const fact = `${what}, so llama.cpp cannot read or write that token.${likewise(others.length, 'token')}`;
    const fault = {
      at: placeOfToken(folder, content),
      token: content,
      others: others.map((other) => other.content),
      fact,
    };
    if (id >= (vocabSize(folder)?.size ?? Infinity))
      return { ...fault, isMendedLater: true, remedy: 'Call resize_token_embeddings on the model, and save it.' };
    if (!loadsOf(folder).main.added.tokens.has(content))
      return { ...fault, remedy: `Use the ${FILE.sentencePiece} that ${FILE.tokenizer} was made from.` };
    return { ...fault, ...declaring(folder) };
  });
}

export const declaring = (folder: Folder): Pick<ExportFault, 'remedy' | 'fixes'> => ({
  remedy: `List the added tokens under ${CONFIG_TABLE} in ${FILE.tokenizerConfig}, where the converter reads them.`,
  fixes: [
    { title: `List the added tokens in ${FILE.tokenizerConfig}`, plan: () => ({ edits: declareForConverter(folder) }) },
  ],
});
