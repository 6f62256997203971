// The messages beyond LSP, which only our own extension uses. It imports this file, so this holds names and types alone.
import type { Location, Position, TextEdit } from 'vscode-languageserver';
import type { TrainingSettings } from '../analysis/dataset/trainer';
import type { TokenRow } from '../analysis/tokens/token-list';
import type { EditRequest } from '../edits/requests';
import type { IdRun, Summary } from '../inspect/id-map';
import type { Note } from '../inspect/pieces';
import type { PlaygroundInput, PlaygroundResult } from '../inspect/playground';
import type { SequenceView } from '../inspect/record-view';
import type { Place } from '../text/span';
import type { ComparisonView } from '../workspace/comparing';

export type TokenFilter = 'all' | 'added' | 'special' | 'free';

export interface Overview extends Summary {
  folder: string;
  runs: IdRun[];
  /** The variables of its own that the template reads, and the field of a reply that it takes reasoning from. */
  template: { switches: string[]; reasoningField: string } | undefined;
  /** Why a GGUF file shows no tokens. */
  unreadable: string | undefined;
  errors: number;
  warnings: number;
}

/** A row of a data file, counted from 1. */
export interface ShownRecord {
  uri: string;
  number: number;
}

/** Each request also carries `uri`, any file of the folder. The answer is null for a file that is not ours. */
export interface Requests {
  summary: { params: object; result: Summary & { unchecked: string[]; isLone: boolean } };
  overview: { params: object; result: Overview };
  tokens: {
    params: { query: string; filter: TokenFilter; start: number; count: number };
    result: { total: number; rows: TokenRow[]; isReadOnly?: boolean };
  };
  /** The row of the unfiltered table at which an ID, or the first one after it, stands. */
  rowOfId: { params: { id: number }; result: number };
  /** The token at a position, for a command to start from. */
  tokenAt: { params: { position: Position }; result: string | null };
  /** What speaks against a new token's name, while it is typed. */
  judgeName: { params: { name: string }; result: { message: string; isRefused: boolean } | null };
  locate: { params: { token: string }; result: Location | null };
  locatePlace: { params: { at: Place }; result: Location | null };
  play: { params: { input: PlaygroundInput }; result: Omit<PlaygroundResult, 'encoding'> };
  compare: { params: { old: string }; result: ComparisonView };
  /** Here `uri` is the data file, and `model` that of a folder. The server tells the user what it found. */
  checkData: { params: TrainingSettings & { model: string; keep: boolean }; result: null };
  /** What a data file is checked by, if anything. */
  dataSettings: { params: object; result: TrainingSettings & { model: string } };
  row: { params: { row: ShownRecord }; result: { title: string; sequences: SequenceView[]; notes: Note[] } };
  /** What reserving placeholders would start from. */
  room: { params: object; result: { name: string; spareRows: number | null } };
  /** Applies an edit, and tells whether it was made. A refusal is shown by the server. `from` is the file of a new template. */
  edit: { params: { request: EditRequest; from?: string }; result: boolean };
}

export type RecordOfModel = ShownRecord & { model: string };

/** Such a URI opens the preview of a record in a binary file. Its query is a `RecordOfModel`. */
export const RECORD_SCHEME = 'tokenizer-lens-row';

export interface Button {
  title: string;
  command: string;
  argument?: object;
}

/** What the Undo button is given. Each hash is that of the file's text just after the edit. */
export interface Undoing {
  changed: { uri: string; hash: string; edits: TextEdit[] }[];
  created: { uri: string; hash: string }[];
}

export const method = (name: keyof Requests | keyof Notifications): string => `tokenizerLens/${name}`;

export interface Notifications {
  /** To the server: files to check from disk though no document is open, such as those too large for VS Code to send. */
  keep: { uris: string[] };
  /** To the client: a folder was checked anew. */
  checked: { uris: string[] };
  /** To the client: an edit was made. It names the files to save at once, and a new one to show. */
  edited: { save: string[]; show?: string };
  /** To the client: something to tell the user. */
  message: { level: 'info' | 'warning'; notes: string[]; buttons: Button[] };
}

export interface InitializationOptions {
  /** The client has the `tokenizerLens.*` commands, and takes the notifications above. */
  ownClient?: boolean;
  /** The folder where the client keeps copies of files. */
  storage?: string;
}

export const LANGUAGE_ID = 'tokenizer-json';
export const TEMPLATE_LANGUAGE_ID = 'chat-template';
export const CLAIM_COMMAND = 'tokenizerLens.addToken';
export const SET_ROLE_COMMAND = 'tokenizerLens.setRole';

export const EDIT_COMMAND = 'tokenizerLens.edit';
export const UNDO_COMMAND = 'tokenizerLens.undoEdit';
export const PREVIEW_RECORD_COMMAND = 'tokenizerLens.previewRow';
export const EXPLAIN_COMMAND = 'tokenizerLens.explain';
/** The server's own. */
export const CHECK_FOLDERS_COMMAND = 'tokenizerLens.checkFolders';
