// The shapes that travel in our messages.

export type { TokenRow } from '../analysis/tokens/token-list';
export type { EditRequest } from '../edits/requests';
export type { Section } from '../inspect/compare-sections';
export type { IdKind, IdRun } from '../inspect/id-map';
export type { ChatPart } from '../inspect/chat-preview';
export type { Note, Piece } from '../inspect/pieces';
export type { PlaygroundResult } from '../inspect/playground';
export type { Place } from '../text/span';
export type { Stage } from '../inspect/stages';
export type { TargetName } from '../folder/configuration';
export type { SequenceView } from '../inspect/row-view';
