import type { Span, Splice } from '../text/span';

export interface Completion {
  label: string;
  kind: 'key' | 'value' | 'token' | 'snippet';
  /** What replaces `span`. A snippet's has tab stops. */
  text: string;
  span: Span;
  /** What the typed text is matched against, where that is not `text`. */
  filter?: string;
  /** An edit elsewhere that goes with it. */
  alsoWrites?: Splice;
  detail?: string;
  documentation?: string;
}
