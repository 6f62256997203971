import type { Visit, Want } from '../../analysis/chat/wanted-mask';
import type { Statement } from '../../syntax/jinja/tree';
import { bodiesOf, expressionsIn, inScope, isName, namesSetBy } from '../../syntax/jinja/walk';
import type { Span } from '../../text/span';

/** Neighbouring statements that one `{% generation %}` can hold. */
export interface Region extends Span {
  statements: Statement[];
  /** Other roles pass through it too, so it is marked only if the message in this variable is a reply. */
  sharedBy: string | undefined;
}

/** `idle` prints nothing that matters. `mixed` can be marked only from within. */
type Part = 'reply' | 'shared' | 'other' | 'idle' | 'mixed';

const isLeaf = ({ kind }: Statement): boolean => ['text', 'output', 'call-block', 'capture'].includes(kind);
const innerBodies = (statement: Statement): Statement[][] =>
  isLeaf(statement) || statement.kind === 'macro' ? [] : bodiesOf(statement);

function mayPrint(statement: Statement): boolean {
  if (statement.kind === 'text') return statement.text.trim() !== '';
  if (statement.kind !== 'output')
    return statement.kind === 'call-block' || (statement.kind === 'capture' && !statement.target);
  const { expression } = statement;
  if (expression.kind === 'string') return expression.value.trim() !== '';
  return !(expression.kind === 'call' && isName(expression.callee) && expression.callee.name === 'raise_exception');
}

const jumpsOut = (statement: Statement): boolean =>
  statement.kind === 'break' ||
  statement.kind === 'continue' ||
  (statement.kind !== 'for' && bodiesOf(statement).flat().some(jumpsOut));

/** A block has a scope of its own, so it can hold no `set` that is read after it, and no `break`. */
function resists(statement: Statement, following: Statement[]): boolean {
  const names = inScope([statement]).flatMap(namesSetBy);
  return (
    jumpsOut(statement) ||
    (names.length > 0 && expressionsIn(following).some((read) => isName(read) && names.includes(read.name)))
  );
}

export function regionsOf(source: string, root: Statement[], visits: Map<Statement, Visit[]>): Region[] {
  const of = (statement: Statement) => visits.get(statement) ?? [];
  const runsElsewhere = (statement: Statement) =>
    of(statement).some(({ isInReply, wants }) => !isInReply && !wants.includes('in'));
  const isForReplies = (statement: Statement, around: boolean) =>
    visits.has(statement) ? of(statement).every(({ isInReply }) => isInReply) : around;

  const spelling = ({ start, end }: Span) => source.slice(start, end);
  const unwanted = new Set(
    [...visits]
      .filter(([, all]) => all.every(({ wants }) => wants.includes('out') && !wants.includes('in')))
      .map(([statement]) => spelling(statement)),
  );

  function partOf(statement: Statement, around: boolean): Part {
    const prints = (want: Want) => of(statement).some(({ wants }) => wants.includes(want));
    const forReplies = isForReplies(statement, around);
    const isInTurn = of(statement).every(({ variable }) => variable !== undefined);
    if (isLeaf(statement)) {
      if (prints('in')) return runsElsewhere(statement) && isInTurn ? 'shared' : 'reply';
      return prints('out') || (!visits.has(statement) && unwanted.has(spelling(statement)))
        ? 'other'
        : forReplies && mayPrint(statement)
          ? 'reply'
          : 'idle';
    }
    const parts = innerBodies(statement).flatMap((body) =>
      body.map((inner) =>
        partOf(inner, body.some((one) => visits.has(one)) ? isForReplies(body[0]!, forReplies) : forReplies),
      ),
    );
    if (!parts.some((part) => ['reply', 'shared', 'mixed'].includes(part)))
      return parts.includes('other') ? 'other' : 'idle';
    const printsHeader = of(statement).some(({ isInReply, wants }) => isInReply && wants.includes('out'));
    if (printsHeader || !isInTurn || (forReplies && parts.includes('other'))) return 'mixed';
    return forReplies ? 'reply' : parts.includes('shared') ? 'shared' : 'mixed';
  }

  function within(body: Statement[], around: boolean, following: Statement[]): Region[] {
    const forReplies = body[0] !== undefined && isForReplies(body[0], around);
    const parts = body.map((statement) => partOf(statement, forReplies));
    const isWanted = (index: number) => parts[index] === 'reply' || parts[index] === 'shared';
    const after = (index: number) => [...body.slice(index + 1), ...following];
    const regions: Region[] = [];
    for (let first = 0; first < body.length; first++) {
      // The longest run from here that a block can hold.
      let last = first;
      while (isWanted(last + 1) || parts[last + 1] === 'idle') last++;
      while (
        last >= first &&
        !(isWanted(last) && !body.slice(first, last + 1).some((statement) => resists(statement, after(last))))
      )
        last--;
      if (isWanted(first) && last >= first) {
        const statements = body.slice(first, last + 1);
        const sharedBy = parts.slice(first, last + 1).includes('shared') ? of(body[first]!)[0]!.variable : undefined;
        regions.push({ statements, sharedBy, start: body[first]!.start, end: body[last]!.end });
        first = last;
      } else if (isWanted(first) || parts[first] === 'mixed') {
        const statement = body[first]!;
        regions.push(
          ...innerBodies(statement).flatMap((inner) =>
            within(inner, forReplies, statement.kind === 'if' ? after(first) : []),
          ),
        );
      }
    }
    return regions;
  }
  return within(root, false, []);
}
