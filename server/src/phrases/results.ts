import type { SmallEncoding } from '../analysis/pipeline/small-encoding';
import type { LibraryFailure } from '../folder/probes';
import type { FailureKind } from '../syntax/jinja/runtime/failure';
import type { Rendering } from '../syntax/jinja/runtime/render';
import { quote, shorten, visible } from '../text/wording';

/** Why there is no text, as a sentence. */
export function describeFailure({ kind, message }: NonNullable<Rendering['failure']>): string {
  const lead: Record<FailureKind, string> = {
    raises: 'The chat template raises',
    refuses: 'The chat template refuses this conversation',
    unknown: 'We cannot tell what the chat template prints',
    stopped: 'The chat template was stopped',
  };
  return `${lead[kind]}: ${visible(shorten(message, 300)).replace(/[.!]$/, '')}.`;
}

export const spelledOut = ({ ids, tokens }: SmallEncoding): string =>
  ids.length ? `${visible(shorten(tokens.join(' '), 60))} (${shorten(ids.join(' '), 60)})` : 'nothing';

export const describeDoubt = (token: string): string => `its class may match ${quote(token)} in a way of its own`;

export const describeLibraryFailure = ({ error, when }: LibraryFailure): string =>
  when === 'starting'
    ? `Nothing can be encoded, as ${error}. All else works without it.`
    : `The tokenizers library raised: ${error}`;
