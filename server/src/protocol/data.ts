// The shapes that travel in our messages.
export type { Conversation } from '../analysis/chat/chat';
export type { TokenRow } from '../analysis/tokens/token-list';
export type { EditRequest } from '../edits/requests';
export type { Section } from '../inspect/compare';
export type { IdKind, IdRun } from '../inspect/id-map';
export type { Note, Piece, PlaygroundResult } from '../inspect/playground';

export type { EditSide } from '../workspace/journal';
export type { PartState } from '../workspace/pending-edits';
