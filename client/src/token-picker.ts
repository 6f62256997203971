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
  /** Gives whether the picker now shows the answer. */
  async function search(query: string): Promise<boolean> {
    picker.busy = true;
    const found = await server.ask('tokens', uri, {
      query,
      filter: query === '' && filter === 'all' ? 'added' : filter,
      start: 0,
      count: 200,
    });
    if (query !== picker.value) return false;
    picker.items = found?.rows.map(toItem) ?? [];
    picker.busy = false;
    return true;
  }
  return new Promise((resolve) => {
    let searched = search(start);
    const choose = (item: Item | undefined) => item && (resolve(item.token), picker.hide());
    const isTyped = ({ token }: Item) => [token.content, String(token.id)].includes(picker.value);

    picker.onDidChangeValue((query) => (searched = search(query)));
    // Enter may come before the answer. It then takes only a token that was typed in full.
    picker.onDidAccept(async () =>
      choose(picker.busy ? ((await searched) ? picker.items.find(isTyped) : undefined) : picker.selectedItems[0]),
    );
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}
