import type { Place } from '../../server/src/protocol/data';
import type { Requests, ShownRecord } from '../../server/src/protocol/messages';

/** The server's requests that the page may make. None of them changes a file. */
export const READING = ['overview', 'tokens', 'rowOfId', 'play', 'row', 'compare'] as const;

/** The folder that the page shows, by one of its files. */
export interface Shown {
  file: string;
  folder: string;
  isPinned: boolean;
}

export interface OldFolder {
  uri: string;
  label: string;
}

/** What the page may ask of the extension. */
export interface PageRequests extends Pick<Requests, (typeof READING)[number]> {
  ready: { params: object; result: unknown };
  pin: { params: { isPinned: boolean }; result: unknown };
  reveal: { params: { token: string }; result: unknown };
  revealPlace: { params: { at: Place }; result: unknown };
  claim: { params: { slot: string }; result: unknown };
  chooseFolder: { params: { isGguf: boolean }; result: OldFolder };
}

export type FromPage = {
  [Name in keyof PageRequests]: { id: number; name: Name; params: PageRequests[Name]['params'] };
}[keyof PageRequests];

/** True opens the playground on a conversation. */
export type WantedPreview = boolean | ShownRecord;

export type ToPage = { id: number; result: unknown } | { shown: Shown; preview: WantedPreview };
