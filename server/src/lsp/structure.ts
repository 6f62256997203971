import {
  type Connection,
  type DocumentSymbol,
  type FoldingRange,
  type SymbolInformation,
  SymbolKind,
} from 'vscode-languageserver';
import { searchTokens } from '../analysis/tokens/token-list';
import { formatOf, kindOfName } from '../formats/file-kinds';
import { formatting } from '../ide/formatting';
import { placesOfToken } from '../ide/navigation';
import { folds, outline, type OutlineItem } from '../ide/outline';
import { uniqueBy } from '../text/collections';
import type { TextBuffer } from '../text/text-buffer';
import { visible } from '../text/wording';
import type { Client } from './client';
import { toLocation, toRange, toTextEdits } from './convert';
import { loudly } from './failures';
import { runApart } from './jobs';
import { answering, type FileRequest } from './language-features';
import type { OpenFile, OpenFolders } from './open-folders';

const MOST_SYMBOLS = 100;
const SLOW_TO_FORMAT_BYTES = 4 * 2 ** 20;

const SYMBOL_KINDS: Record<OutlineItem['kind'], SymbolKind> = {
  object: SymbolKind.Module,
  array: SymbolKind.Array,
  table: SymbolKind.Array,
  string: SymbolKind.String,
  number: SymbolKind.Number,
  boolean: SymbolKind.Boolean,
  null: SymbolKind.Constant,
  hole: SymbolKind.Constant,
  token: SymbolKind.Constant,
  run: SymbolKind.Enum,
};

/** Other JSON files keep the editor's own outline, folding and formatting. */
const isTokenizerJson = ({ folder, file }: OpenFile): boolean =>
  formatOf(folder.file(file)?.kind)?.marksFolder ?? !kindOfName(file);

/** The outline, folding, formatting and the search for a token. */
export function provideStructure(connection: Connection, folders: OpenFolders, client: Client): void {
  connection.onDocumentSymbol(
    answering(folders, (request, { textDocument: { uri } }) => {
      if (!isTokenizerJson(request)) return null;
      const symbols = outline(request.folder, request.file).map((item) => toSymbol(request.text, item));
      return client.nestsSymbols ? symbols : flattened(uri, symbols);
    }),
  );
  connection.onFoldingRanges(
    answering(folders, (request) => (isTokenizerJson(request) ? foldingRanges(request) : null)),
  );
  connection.onDocumentFormatting(
    answering(folders, async (request, { options }) => {
      const { openFolder, folder, file, text } = request;
      const source = folder.textFile(file);
      if (!source || !isTokenizerJson(request)) return null;
      const isSlow = text.bytes.length > SLOW_TO_FORMAT_BYTES;
      const splices = isSlow
        ? await runApart('format', { name: file, bytes: text.bytes, options })
        : formatting(source, options);
      return openFolder.snapshot().folder === folder ? toTextEdits(text, splices) : null;
    }),
  );
  connection.onWorkspaceSymbol(
    loudly(({ query }) =>
      [...folders.byKey.values()].flatMap((openFolder) => {
        const { folder } = openFolder.snapshot();
        if (!folder || query === '') return [];

        return searchTokens(folder, query)
          .slice(0, MOST_SYMBOLS)
          .flatMap(({ content, id }) =>
            placesOfToken(folder, content)
              .slice(0, 1)
              .map((at) => ({
                name: `${visible(content)} ${id ?? ''}`,
                kind: SymbolKind.Constant,
                location: toLocation({ openFolder, folder }, at),
              })),
          );
      }),
    ),
  );
}

function toSymbol(text: TextBuffer, { name, detail, kind, span, nameAt, children }: OutlineItem): DocumentSymbol {
  return {
    name,
    detail,
    kind: SYMBOL_KINDS[kind],
    range: toRange(text, span),
    selectionRange: toRange(text, nameAt),
    children: children.map((child) => toSymbol(text, child)),
  };
}

const flattened = (uri: string, symbols: DocumentSymbol[], containerName?: string): SymbolInformation[] =>
  symbols.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range }, containerName },
    ...flattened(uri, children, name),
  ]);

function foldingRanges({ folder, file, text }: FileRequest): FoldingRange[] {
  const ranges = folds(folder, file).map((fold) => {
    const { start, end } = toRange(text, fold);
    return {
      startLine: start.line,
      endLine: fold.summary ? end.line : end.line - 1,
      ...(fold.summary && { kind: 'region', collapsedText: fold.summary }),
    };
  });
  // An editor has one fold for a line, and a run comes before its first entry.
  return uniqueBy(
    ranges.filter(({ startLine, endLine }) => endLine > startLine),
    ({ startLine }) => startLine,
  );
}
