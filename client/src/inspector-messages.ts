import type { Place } from '../../server/src/protocol/data';
import type { Requests } from '../../server/src/protocol/messages';

/** The server's requests that the page may make. None of them changes a file. */
export const READING = ['overview', 'tokens', 'rowOfId', 'play', 'compare'] as const;

/** What the page may ask of the extension. */
export interface PageRequests extends Pick<Requests, (typeof READING)[number]> {
  reveal: { params: { token: string }; result: unknown };
  revealPlace: { params: { at: Place }; result: unknown };
  claim: { params: { slot: string }; result: unknown };
  chooseFolder: { params: object; result: { uri: string; label: string } };
}

export type FromPage = {
  [Name in keyof PageRequests]: { id: number; name: Name; params: PageRequests[Name]['params'] };
}[keyof PageRequests];

export type ToPage = { id: number; result: unknown } | { changed: true; tab?: string };
