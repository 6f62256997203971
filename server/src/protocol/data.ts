// The shapes that travel in our messages.

export type { TokenRow } from '../analysis/tokens/token-list';
export type { EditRequest } from '../edits/requests';
export type { TargetName } from '../folder/configuration';
export type { PreviewedChat } from '../inspect/chat-preview';
export type { Section } from '../inspect/compare-sections';
export type { IdKind, IdRun } from '../inspect/id-map';
export type { Note, Piece } from '../inspect/pieces';
export type { PlaygroundResult } from '../inspect/playground';
export type { SequenceView } from '../inspect/record-view';
export type { Stage } from '../inspect/stages';
export type { Place } from '../text/span';
