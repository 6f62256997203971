import * as vscode from 'vscode';
import { Inspector, VIEW_TYPE } from './inspector';
import type { Shown } from './inspector-messages';
import { ServerLink } from './server-link';

export const GGUF_EDITOR = 'tokenizerLens.gguf';

/** The panels that VS Code makes: the inspector after a reload, and an inspector of its own for each GGUF file that is opened. */
export function registerPanels(
  context: vscode.ExtensionContext,
  server: ServerLink,
  inspector: Inspector,
): vscode.Disposable {
  let opened = 0;
  const ggufEditor: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor({ uri }, panel) {
      const own = new Inspector(context, server, `${GGUF_EDITOR} ${++opened}`);
      panel.onDidDispose(() => own.dispose());
      return own.restore(panel, { file: uri.toString(), isPinned: true });
    },
  };
  return vscode.Disposable.from(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel, state?: Partial<Shown>) => inspector.restore(panel, state),
    }),
    vscode.window.registerCustomEditorProvider(GGUF_EDITOR, ggufEditor, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
  );
}
