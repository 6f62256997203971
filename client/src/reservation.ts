import * as vscode from 'vscode';
import type { EditRequest } from '../../server/src/protocol/data';
import { ServerLink } from './server-link';

const TITLE = 'Reserve placeholders after the last token';

async function askNumber(prompt: string, value: string): Promise<number | undefined> {
  const validateInput = (typed: string) =>
    /^\s*[1-9]\d{0,8}\s*$/.test(typed) ? undefined : 'Give a whole number, from 1.';
  const answer = await vscode.window.showInputBox({ title: TITLE, prompt, value, validateInput, ignoreFocusOut: true });
  return answer === undefined ? undefined : Number(answer);
}

async function askAmount(
  spareRows: number | null,
): Promise<{ count?: number; multipleOf?: number; fill?: boolean } | undefined> {
  const some = { label: 'A number of placeholders…' };
  const padding = { label: 'Pad to a multiple…', description: 'such as 64 or 128' };
  const filling = { label: "Fill the embedding's spare rows", description: `it has ${spareRows}` };
  const choice = await vscode.window.showQuickPick([some, padding, ...(spareRows ? [filling] : [])], { title: TITLE });
  if (!choice || choice === filling) return choice && { fill: true };
  const number = await (choice === some
    ? askNumber('How many placeholders?', '16')
    : askNumber('The number of tokens is to be a multiple of', '64'));
  return number === undefined ? undefined : choice === some ? { count: number } : { multipleOf: number };
}

export async function askReservation(server: ServerLink, uri: vscode.Uri): Promise<EditRequest | undefined> {
  const room = await server.ask('room', uri, {});
  const amount = room && (await askAmount(room.spareRows));
  if (!amount) return undefined;
  const prompt = 'The name of the first. The others count on from its number.';
  const name = await vscode.window.showInputBox({ title: TITLE, prompt, value: room.name, ignoreFocusOut: true });
  return name ? { kind: 'reserve', ...amount, name } : undefined;
}
