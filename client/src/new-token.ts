import * as vscode from 'vscode';
import type { EditRequest } from '../../server/src/protocol/data';
import { bare, unescaped } from '../../server/src/protocol/display';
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
      ? 'Add a token in place of the first free placeholder'
      : `Claim ${bare(slot)}`;
  const answer = await vscode.window.showInputBox({
    title,
    prompt:
      "The new token's text. Write \\n for a line break, \\t for a tab, and \\\\ for a backslash before those letters.",
    placeHolder: '<|tool_call|>',
    ignoreFocusOut: true,
    async validateInput(typed) {
      const verdict = typed === '' ? null : await server.ask('judgeName', uri, { name: unescaped(typed) });
      const severity = vscode.InputBoxValidationSeverity[verdict?.isRefused ? 'Error' : 'Warning'];
      return verdict && { message: literal(verdict.message, Infinity), severity };
    },
  });
  if (!answer) return undefined;
  const text = unescaped(answer);
  const asWord = {
    label: 'A word, with the space before it',
    description: 'kept in decoded text; no lone space is left behind',
    special: false,
    leadingSpace: true,
  };
  const kinds: { label: string; description: string; special: boolean; leadingSpace?: boolean }[] = [
    ...(/^\p{LC}[\p{L}\p{M}\d'’-]*$/u.test(text) ? [asWord] : []),
    { label: 'Special', description: 'left out of decoded text, as turn markers are', special: true },
    { label: 'Not special', description: 'kept in decoded text, as think and tool tags are', special: false },
  ];
  const kind = await vscode.window.showQuickPick(kinds, { title });
  return kind
    ? { kind: 'add', tokens: [text], slot, append, special: kind.special, leadingSpace: kind.leadingSpace }
    : undefined;
}
