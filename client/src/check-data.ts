import path from 'node:path';
import * as vscode from 'vscode';
import { CONFIGURATION_FILE, isDataFile } from '../../server/src/protocol/files';
import { PREVIEW_RECORD_COMMAND, type RecordOfModel, type Requests } from '../../server/src/protocol/messages';
import { Inspector } from './inspector';
import { askModel } from './model-picker';
import { activeFile } from './open-files';
import { tellOfFailure } from './server-failure';
import { ServerLink } from './server-link';

const TITLE = 'Check Training Data';
const LAST_MODEL = 'checkedModel';

type Answers = Omit<Requests['checkData']['params'], 'keep'>;

async function askEither(
  placeHolder: string,
  labels: Record<'yes' | 'no', string>,
  usual: boolean,
): Promise<boolean | undefined> {
  const items = usual ? [labels.yes, labels.no] : [labels.no, labels.yes];
  const picked = await vscode.window.showQuickPick(items, { title: TITLE, placeHolder });
  return picked === undefined ? undefined : picked === labels.yes;
}

/** `last` are the file's own settings, or only the model that was last chosen. */
async function askSettings(last: Partial<Answers>): Promise<Requests['checkData']['params'] | undefined> {
  const model = await askModel(TITLE, 'The model that is trained', last.model);
  if (model === undefined) return undefined;
  const length = await vscode.window.showInputBox({
    title: TITLE,
    prompt:
      "Rows are cut after this many tokens: TRL's max_length. Leave it empty for TRL's default, or for token IDs that are cut already.",
    value: String(last.maxLength ?? ''),
    validateInput: (value) =>
      /^\s*([1-9]\d{0,8})?\s*$/.test(value) ? undefined : 'Give a whole number, such as 2048.',
  });
  if (length === undefined) return undefined;
  const trained = { yes: 'Only the replies (assistant_only_loss)', no: 'All that TRL trains by default' };
  const assistantOnly = await askEither('What is trained', trained, last.assistantOnly === true);
  if (assistantOnly === undefined) return undefined;
  const keeping = { yes: `Keep these settings in ${CONFIGURATION_FILE}`, no: 'Use them this once' };
  const keep = await askEither('With kept settings, the file is checked whenever it is open', keeping, true);
  return keep === undefined ? undefined : { model, maxLength: Number(length) || undefined, assistantOnly, keep };
}

export function registerDataCommands(
  { workspaceState }: vscode.ExtensionContext,
  server: ServerLink,
  inspector: Inspector,
): vscode.Disposable {
  async function checkData(given?: unknown): Promise<unknown> {
    const file = given instanceof vscode.Uri ? given : activeFile();
    const isFolder =
      file?.scheme === 'file' && ((await vscode.workspace.fs.stat(file)).type & vscode.FileType.Directory) > 0;
    if (file?.scheme !== 'file' || !(isFolder || isDataFile(path.basename(file.fsPath))))
      return void vscode.window.showInformationMessage(
        'Open a file of training rows first, such as train.jsonl, or right-click one or a saved data set in the Explorer.',
      );
    await server.start();
    if (server.state === 'failed') return void tellOfFailure();
    const own = await server.ask('dataSettings', file, {});
    const settings = await askSettings(own ?? { model: workspaceState.get<string>(LAST_MODEL) });
    if (!settings) return undefined;
    await workspaceState.update(LAST_MODEL, settings.model);
    return server.ask('checkData', file, settings);
  }

  return vscode.Disposable.from(
    vscode.commands.registerCommand('tokenizerLens.checkData', checkData),
    vscode.commands.registerCommand(PREVIEW_RECORD_COMMAND, ({ model, ...record }: RecordOfModel) =>
      inspector.show(vscode.Uri.parse(model), { preview: record }),
    ),
  );
}
