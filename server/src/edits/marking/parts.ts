// What each statement of a template means to the mask.
import type { Visit } from '../../analysis/chat/wanted-mask';
import type { Statement } from '../../syntax/jinja/tree';
import { bodiesOf, isName } from '../../syntax/jinja/walk';

/**
 * - `reply`: it prints only for replies, and belongs in the mask.
 * - `shared`: it prints for every role, and belongs in the mask when the message is a reply.
 * - `other`: it prints what must stay out.
 * - `idle`: it prints nothing that matters, and may stand on either side.
 * - `mixed`: it holds statements of both sides, so blocks go inside it.
 */
export type Part = 'reply' | 'shared' | 'other' | 'idle' | 'mixed';

const isLeaf = ({ kind }: Statement): boolean => ['text', 'output', 'call-block', 'capture'].includes(kind);

export const innerBodies = (statement: Statement): Statement[][] =>
  isLeaf(statement) || statement.kind === 'macro' ? [] : bodiesOf(statement);

function mayPrint(statement: Statement): boolean {
  if (statement.kind === 'text') return statement.text.trim() !== '';
  if (statement.kind !== 'output')
    return statement.kind === 'call-block' || (statement.kind === 'capture' && !statement.target);
  const { expression } = statement;
  if (expression.kind === 'string') return expression.value.trim() !== '';
  return !(expression.kind === 'call' && isName(expression.callee) && expression.callee.name === 'raise_exception');
}

/** Judges statements by their runs in the samples. One that no sample reached is judged by the statement around it. */
export class Parts {
  /** The source of each statement that printed only what must stay out. */
  private readonly unwanted: Set<string>;

  constructor(
    private readonly source: string,
    private readonly visits: Map<Statement, Visit[]>,
  ) {
    const staysOut = ({ wants }: Visit) => wants.includes('out') && !wants.includes('in');
    const statements = [...visits].filter(([, runs]) => runs.every(staysOut));
    this.unwanted = new Set(statements.map(([{ start, end }]) => source.slice(start, end)));
  }

  runsOf(statement: Statement | undefined): Visit[] {
    return (statement && this.visits.get(statement)) ?? [];
  }

  /** Whether a statement runs for replies alone. `around` says so of the one that holds it. */
  isForReplies(statement: Statement | undefined, around: boolean): boolean {
    const runs = this.runsOf(statement);
    return runs.length ? runs.every(({ isInReply }) => isInReply) : around;
  }

  of(statement: Statement, around: boolean): Part {
    const isForReplies = this.isForReplies(statement, around);
    return isLeaf(statement) ? this.ofLeaf(statement, isForReplies) : this.ofBlock(statement, isForReplies);
  }

  private isWithinTurn(statement: Statement): boolean {
    return this.runsOf(statement).every(({ variable }) => variable !== undefined);
  }

  private ofLeaf(statement: Statement, isForReplies: boolean): Part {
    const runs = this.runsOf(statement);
    if (runs.some(({ wants }) => wants.includes('in'))) {
      const runsForOthers = runs.some(({ isInReply, wants }) => !isInReply && !wants.includes('in'));
      return runsForOthers && this.isWithinTurn(statement) ? 'shared' : 'reply';
    }
    const isLikeUnwanted = runs.length === 0 && this.unwanted.has(this.source.slice(statement.start, statement.end));
    if (isLikeUnwanted || runs.some(({ wants }) => wants.includes('out'))) return 'other';
    return isForReplies && mayPrint(statement) ? 'reply' : 'idle';
  }

  private ofBlock(statement: Statement, isForReplies: boolean): Part {
    const parts = innerBodies(statement).flatMap((body) =>
      body.map((inner) => this.of(inner, this.isForReplies(body[0], isForReplies))),
    );
    if (parts.every((part) => part === 'other' || part === 'idle')) return parts.includes('other') ? 'other' : 'idle';

    const printsHeader = this.runsOf(statement).some(({ isInReply, wants }) => isInReply && wants.includes('out'));
    if (printsHeader || !this.isWithinTurn(statement)) return 'mixed';
    if (isForReplies) return parts.some((part) => part === 'other' || part === 'mixed') ? 'mixed' : 'reply';
    return parts.includes('shared') ? 'shared' : 'mixed';
  }
}
