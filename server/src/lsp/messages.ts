import { type Connection, MessageType, ShowMessageNotification } from 'vscode-languageserver';
import { type Button, method, type Notifications } from '../protocol/messages';
import { isDefined } from '../text/collections';
import type { Client } from './client';

/** Notifications and input boxes turn `[text](command:...)` into a link, and a token may be spelt so. */
export const unlinked = (text: string): string => text.replaceAll('](', ']\u200b(');

/** What the server says to the user. Only our own client has buttons. */
export class Messages {
  constructor(
    private readonly connection: Connection,
    private readonly client: Client,
  ) {}

  inform(notes: string[], ...buttons: (Button | undefined)[]): void {
    this.tell({ level: 'info', notes, buttons: buttons.filter(isDefined) });
  }

  warn(message: string, button?: Button): void {
    this.tell({ level: 'warning', notes: [message], buttons: button ? [button] : [] });
  }

  private tell({ level, notes, buttons }: Notifications['message']): void {
    if (this.client.isOwn)
      return void this.connection.sendNotification(method('message'), { level, notes: notes.map(unlinked), buttons });
    const type = level === 'info' ? MessageType.Info : MessageType.Warning;
    void this.connection.sendNotification(ShowMessageNotification.type, { type, message: unlinked(notes.join(' ')) });
  }
}
