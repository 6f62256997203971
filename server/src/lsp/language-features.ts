import { setImmediate as nextTurn } from 'node:timers/promises';
import { CompletionItemKind, InsertTextFormat, LSPErrorCodes, ResponseError, SymbolKind } from 'vscode-languageserver';
import type {
  CancellationToken,
  Connection,
  DocumentSymbol,
  FoldingRange,
  Position,
  TextDocumentIdentifier,
} from 'vscode-languageserver';
import { searchTokens } from '../analysis/tokens/token-list';
import { formatOf, kindOfName } from '../formats/file-kinds';
import { completions } from '../ide/completion';
import { formatting } from '../ide/formatting';
import { hover } from '../ide/hover';
import { inlayHints } from '../ide/inlay-hints';
import { definitions, placesOfToken, references } from '../ide/navigation';
import { folds, outline, type OutlineItem } from '../ide/outline';
import { uniqueBy } from '../text/collections';
import { touches } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { visible } from '../text/wording';
import { toLocation, toRange, toSpan, toTextEdits } from './convert';
import type { OpenFile, OpenFolders } from './open-folders';

const MOST_SYMBOLS = 100;

const SYMBOL_KINDS: Record<OutlineItem['kind'], SymbolKind> = {
  object: SymbolKind.Module,
  array: SymbolKind.Array,
  table: SymbolKind.Array,
  string: SymbolKind.String,
  number: SymbolKind.Number,
  boolean: SymbolKind.Boolean,
  null: SymbolKind.Null,
  hole: SymbolKind.Null,
  token: SymbolKind.Constant,
  run: SymbolKind.Enum,
};

const COMPLETION_KINDS = {
  key: CompletionItemKind.Property,
  value: CompletionItemKind.Value,
  token: CompletionItemKind.Constant,
  snippet: CompletionItemKind.Snippet,
};

type Params = { textDocument: TextDocumentIdentifier; position?: Position };
export type FileRequest = OpenFile & { text: TextBuffer; offset: number };

/** A request handler that answers only for our files, and only if the request still stands. */
export function answering<P extends Params, R>(folders: OpenFolders, answer: (request: FileRequest, params: P) => R) {
  return (params: P, cancellation: CancellationToken): R | null => {
    if (cancellation.isCancellationRequested)
      throw new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.');
    const openFile = folders.fileAt(params.textDocument.uri);
    if (!openFile) return null;
    const text = openFile.folder.textOf(openFile.file);
    return answer({ ...openFile, text, offset: params.position ? text.offsetAt(params.position) : 0 }, params);
  };
}

/** Other JSON files keep the editor's own outline, folding and formatting. */
const isTokenizerJson = ({ folder, file }: OpenFile): boolean =>
  formatOf(folder.file(file)!.kind)?.marksFolder ?? !kindOfName(file);

export function provideLanguageFeatures(
  connection: Connection,
  folders: OpenFolders,
  hasSnippets: () => boolean,
): void {
  connection.onHover(
    answering(folders, ({ folder, file, text, offset }) => {
      const found = hover(folder, file, offset);
      return found ? { contents: { kind: 'markdown', value: found.markdown }, range: toRange(text, found.span) } : null;
    }),
  );
  connection.onDefinition(
    answering(folders, (request) =>
      definitions(request.folder, request.file, request.offset).map((at) => toLocation(request, at)),
    ),
  );
  connection.onReferences(
    answering(folders, (request, { context }) =>
      references(request.folder, request.file, request.offset, context.includeDeclaration).map((at) =>
        toLocation(request, at),
      ),
    ),
  );
  connection.onDocumentHighlight(
    answering(folders, ({ folder, file, text, offset }) =>
      references(folder, file, offset)
        .filter((at) => at.file === file)
        .map((at) => ({ range: toRange(text, at) })),
    ),
  );
  connection.onCompletion(
    answering(folders, ({ folder, file, text, offset }) => {
      const offered = completions(folder, file, offset).filter(({ kind }) => kind !== 'snippet' || hasSnippets());
      const items = offered.map(
        ({ label, kind, text: newText, span, filter, detail, documentation, alsoWrites }, index) => ({
          label,
          detail,
          labelDetails: { description: detail },
          kind: COMPLETION_KINDS[kind],
          documentation: documentation && { kind: 'markdown' as const, value: documentation },
          sortText: String(index).padStart(4, '0'),
          filterText: filter ?? newText,
          insertTextFormat: kind === 'snippet' ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
          textEdit: { range: toRange(text, span), newText },
          additionalTextEdits: alsoWrites && toTextEdits(text, [alsoWrites]),
        }),
      );
      return { isIncomplete: offered.some(({ kind }) => kind === 'token'), items };
    }),
  );
  connection.languages.inlayHint.on(
    answering(folders, ({ folder, file, text }, { range }) =>
      inlayHints(folder, file, toSpan(text, range)).map(({ offset, label }) => ({
        position: text.positionAt(offset),
        label,
        paddingLeft: true,
        paddingRight: folder.textFile(file)!.facts.templates.some(({ at }) => touches(at, offset)),
      })),
    ),
  );
  connection.onDocumentSymbol(
    answering(folders, (request) =>
      isTokenizerJson(request)
        ? outline(request.folder, request.file).map((item) => toSymbol(request.text, item))
        : null,
    ),
  );
  connection.onFoldingRanges(
    answering(folders, (request) => (isTokenizerJson(request) ? foldingRanges(request) : null)),
  );
  connection.onDocumentFormatting(
    answering(folders, (request, { options }) =>
      isTokenizerJson(request)
        ? toTextEdits(request.text, formatting(request.folder.textFile(request.file)!, options))
        : null,
    ),
  );
  connection.onWorkspaceSymbol(async ({ query }, cancellation) => {
    await nextTurn();
    if (query === '' || cancellation.isCancellationRequested) return [];
    return [...folders.byKey.values()].flatMap((openFolder) => {
      const { folder } = openFolder.snapshot();
      return (folder ? searchTokens(folder, query).slice(0, MOST_SYMBOLS) : []).flatMap(({ content, id }) =>
        placesOfToken(folder!, content)
          .slice(0, 1)
          .map((at) => ({
            name: `${visible(content)} ${id ?? ''}`,
            kind: SymbolKind.Constant,
            location: toLocation({ openFolder, folder: folder! }, at),
          })),
      );
    });
  });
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
