import type { Visit } from '../../analysis/chat/wanted-mask';
import type { Statement } from '../../syntax/jinja/tree';
import { bodiesOf, expressionsIn, inScope, isName, namesSetBy } from '../../syntax/jinja/walk';
import type { Span } from '../../text/span';
import { innerBodies, Parts } from './parts';

/** Neighbouring statements that one `{% generation %}` can hold. */
export interface Region extends Span {
  statements: Statement[];
  /** Other roles pass through it too, so it is marked only if the message in this variable is a reply. */
  sharedBy: string | undefined;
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

/** Where the blocks go: around the longest runs of statements that belong in the mask, and else further in. */
export function regionsOf(source: string, root: Statement[], visits: Map<Statement, Visit[]>): Region[] {
  const judge = new Parts(source, visits);

  /** `following` are the statements that run after `body` in the same scope. */
  function within(body: Statement[], around: boolean, following: Statement[]): Region[] {
    const isForReplies = judge.isForReplies(body[0], around);
    const parts = body.map((statement) => judge.of(statement, isForReplies));
    const isWanted = (index: number) => parts[index] === 'reply' || parts[index] === 'shared';
    const after = (index: number) => [...body.slice(index + 1), ...following];

    /** The last statement of the longest run from `first` that a block can hold. */
    function lastOfRun(first: number): number | undefined {
      let last = first;
      while (isWanted(last + 1) || parts[last + 1] === 'idle') last++;
      for (; last >= first; last--) {
        const isHeld = body.slice(first, last + 1).every((statement) => !resists(statement, after(last)));
        if (isWanted(last) && isHeld) return last;
      }
      return undefined;
    }

    const regions: Region[] = [];
    let next = 0;
    for (const [first, statement] of body.entries()) {
      if (first < next || !(isWanted(first) || parts[first] === 'mixed')) continue;
      const last = isWanted(first) ? lastOfRun(first) : undefined;
      if (last === undefined) {
        const inScopeAfter = statement.kind === 'if' ? after(first) : [];
        regions.push(...innerBodies(statement).flatMap((inner) => within(inner, isForReplies, inScopeAfter)));
        continue;
      }
      next = last + 1;
      const sharedBy = parts.slice(first, next).includes('shared') ? judge.runsOf(statement)[0]?.variable : undefined;
      const statements = body.slice(first, next);
      regions.push({
        statements,
        sharedBy,
        start: statement.start,
        end: Math.max(...statements.map(({ end }) => end)),
      });
    }
    return regions;
  }
  return within(root, false, []);
}
