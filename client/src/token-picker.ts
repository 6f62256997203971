import * as vscode from 'vscode';
import type { TokenRow } from '../../server/src/protocol/data';
import type { TokenFilter } from '../../server/src/protocol/messages';
import { literal } from './messages';
import type { ServerLink } from './server-link';

type Item = vscode.QuickPickItem & { token: TokenRow };

const toItem = (token: TokenRow): Item => ({
  token,
  label: literal(token.content),
  description: [
    `ID ${token.id ?? token.writtenId ?? 'unknown'}`,
    ...token.roles.map((role) => literal(role)),
    token.free && 'free',
    token.decoded && literal(`"${token.decoded}"`),
  ]
    .filter(Boolean)
    .join(' · '),
  alwaysShow: true,
});

/** Searches by text or ID as the user types. Before they do, it lists the added tokens. */
export function pickToken(
  server: ServerLink,
  uri: vscode.Uri,
  title: string,
  filter: TokenFilter,
  start = '',
): Promise<TokenRow | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  Object.assign(picker, {
    title,
    placeholder: "A token's text or ID",
    value: start,
    matchOnDescription: true,
    sortByLabel: false,
  });
  async function search(query: string): Promise<void> {
    picker.busy = true;
    const found = await server.ask('tokens', uri, {
      query,
      filter: query === '' && filter === 'all' ? 'added' : filter,
      start: 0,
      count: 200,
    });
    if (query !== picker.value) return;
    picker.items = found?.rows.map(toItem) ?? [];
    picker.busy = false;
  }
  return new Promise((resolve) => {
    picker.onDidChangeValue((query) => void search(query));
    picker.onDidAccept(() => {
      if (picker.busy) return;
      resolve(picker.selectedItems[0]?.token);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
    void search(start);
  });
}
