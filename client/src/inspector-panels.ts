import * as vscode from 'vscode';
import type { RecordOfModel } from '../../server/src/protocol/messages';
import { Inspector, VIEW_TYPE } from './inspector';
import type { Shown } from './inspector-messages';
import { ServerLink } from './server-link';

export const GGUF_EDITOR = 'tokenizerLens.gguf';

const RECORD_EDITOR = 'tokenizerLens.row';

/** The panels that VS Code makes: the inspector after a reload, and one of its own for a GGUF file or a binary file's record. */
export function registerPanels(
  context: vscode.ExtensionContext,
  server: ServerLink,
  inspector: Inspector,
): vscode.Disposable {
  let opened = 0;
  function editorFor(
    viewType: string,
    restore: (own: Inspector, panel: vscode.WebviewPanel, uri: vscode.Uri) => Promise<void>,
  ) {
    const editor: vscode.CustomReadonlyEditorProvider = {
      openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor({ uri }, panel) {
        const own = new Inspector(context, server, `${viewType} ${++opened}`);
        panel.onDidDispose(() => own.dispose());
        return restore(own, panel, uri);
      },
    };
    return vscode.window.registerCustomEditorProvider(viewType, editor, {
      webviewOptions: { retainContextWhenHidden: true },
    });
  }
  return vscode.Disposable.from(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel, state?: Partial<Shown>) => inspector.restore(panel, state),
    }),
    editorFor(GGUF_EDITOR, (own, panel, uri) => own.restore(panel, { file: uri.toString(), isPinned: true })),
    editorFor(RECORD_EDITOR, (own, panel, { query }) => {
      const { model, ...record } = JSON.parse(query) as RecordOfModel;
      return own.restore(panel, { file: model, isPinned: true }, record);
    }),
  );
}
