import {
  type CancellationToken,
  CompletionItemKind,
  type Connection,
  type HoverParams,
  InsertTextFormat,
  LSPErrorCodes,
  type MarkupContent,
  type Position,
  ResponseError,
  type TextDocumentIdentifier,
} from 'vscode-languageserver';
import { completions } from '../ide/completion';
import { hover } from '../ide/hover';
import { inlayHints } from '../ide/inlay-hints';
import { plainText } from '../ide/markdown';
import { definitions, references } from '../ide/navigation';
import { touches } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import type { Client } from './client';
import { toLocation, toRange, toSpan, toTextEdits } from './convert';
import { hoverOnRecord } from './data-features';
import { Datasets } from './datasets';
import { loudly } from './failures';
import type { OpenFile, OpenFolders } from './open-folders';

const COMPLETION_KINDS = {
  key: CompletionItemKind.Property,
  value: CompletionItemKind.Value,
  token: CompletionItemKind.Constant,
  snippet: CompletionItemKind.Snippet,
};

type Params = { textDocument: TextDocumentIdentifier; position?: Position };
export type FileRequest = OpenFile & { text: TextBuffer; offset: number };

/** A request handler that answers only for our files, and only if the request still stands. */
export function answering<P extends Params, R>(
  folders: Pick<OpenFolders, 'fileAt'>,
  answer: (request: FileRequest, params: P) => R,
) {
  return loudly((params: P, cancellation: CancellationToken): R | null => {
    if (cancellation.isCancellationRequested)
      throw new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.');
    const openFile = folders.fileAt(params.textDocument.uri);
    if (!openFile) return null;
    const text = openFile.folder.textOf(openFile.file);
    return answer({ ...openFile, text, offset: params.position ? text.offsetAt(params.position) : 0 }, params);
  });
}

const markup = (markdown: string, isUnderstood: boolean): MarkupContent =>
  isUnderstood ? { kind: 'markdown', value: markdown } : { kind: 'plaintext', value: plainText(markdown) };

export function provideLanguageFeatures(
  connection: Connection,
  folders: OpenFolders,
  datasets: Datasets,
  client: Client,
): void {
  const hoverOnToken = answering(folders, ({ folder, file, text, offset }) => {
    const found = hover(folder, file, offset);
    return found
      ? { contents: markup(found.markdown, client.hasMarkdown.hover), range: toRange(text, found.span) }
      : null;
  });
  const hoverOnData = loudly(async (params: HoverParams) => {
    const markdown = await hoverOnRecord(datasets, client, params);
    return markdown ? { contents: markup(markdown, client.hasMarkdown.hover) } : null;
  });
  connection.onHover((params, cancellation) =>
    datasets.at(params.textDocument.uri) ? hoverOnData(params) : hoverOnToken(params, cancellation),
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
      const offered = completions(folder, file, offset).filter(({ kind }) => kind !== 'snippet' || client.hasSnippets);
      const items = offered.map(
        ({ label, kind, text: newText, span, filter, detail, documentation, alsoWrites }, index) => ({
          label,
          detail,
          labelDetails: { description: detail },
          kind: COMPLETION_KINDS[kind === 'token' && !client.knowsConstants ? 'value' : kind],
          documentation: documentation && markup(documentation, client.hasMarkdown.completion),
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
        paddingRight: folder.factsOf(file).templates.some(({ at }) => touches(at, offset)),
      })),
    ),
  );
}
