import * as vscode from 'vscode';
import type { EditRequest } from '../../server/src/protocol/data';
import { bare } from '../../server/src/protocol/display';
import { literal } from './messages';
import type { ServerLink } from './server-link';

export async function askNewToken(
  server: ServerLink,
  uri: vscode.Uri,
  { slot, name, append }: { slot?: string; name?: string; append: boolean },
): Promise<EditRequest | undefined> {
  if (name !== undefined) return { kind: 'add', tokens: [name], slot, append };
  const title = append
    ? 'Append a token after the last ID'
    : slot === undefined
      ? 'Add a token in the first free slot'
      : `Claim ${bare(slot)}`;
  const text = await vscode.window.showInputBox({
    title,
    prompt: "The new token's text",
    placeHolder: '<|tool_call|>',
    ignoreFocusOut: true,
    async validateInput(typed) {
      const verdict = typed === '' ? null : await server.ask('judgeName', uri, { name: typed });
      const severity = vscode.InputBoxValidationSeverity[verdict?.isRefused ? 'Error' : 'Warning'];
      return verdict && { message: literal(verdict.message, Infinity), severity };
    },
  });
  const kinds = [
    { label: 'Special', description: 'left out of decoded text, as turn markers are', special: true },
    { label: 'Not special', description: 'kept in decoded text, as think and tool tags are', special: false },
  ];
  const kind = text && (await vscode.window.showQuickPick(kinds, { title }));
  return kind ? { kind: 'add', tokens: [text], slot, append, special: kind.special } : undefined;
}
