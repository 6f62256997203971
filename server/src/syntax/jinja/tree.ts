// The tree of a template. An expression's span takes in its parentheses, and a statement's all its tags.
import type { Span } from '../../text/span';
import type { JinjaToken } from './lexer';

export interface Arguments {
  positional: Expression[];
  named: { name: JinjaToken; value: Expression }[];
  /** `*list` and `**dict`. */
  spread?: Expression;
  namedSpread?: Expression;
}

/** A filter or a test, without its input. */
export interface Application extends Span {
  name: string;
  nameAt: Span;
  args: Arguments;
}

export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

export type Expression = Span & { isGrouped?: boolean } & (
    | { kind: 'string'; value: string }
    | { kind: 'constant'; value: bigint | number | boolean | null }
    | { kind: 'name'; name: string }
    | { kind: 'list' | 'tuple'; items: Expression[] }
    | { kind: 'dict'; entries: [Expression, Expression][] }
    | { kind: 'attribute'; object: Expression; name: string }
    | { kind: 'item'; object: Expression; index: Expression }
    | { kind: 'slice'; bounds: (Expression | undefined)[] }
    | { kind: 'call'; callee: Expression; args: Arguments }
    | { kind: 'filter' | 'test'; input: Expression; applied: Application }
    | { kind: 'unary'; operator: string; operand: Expression }
    | { kind: 'binary'; operator: string; left: Expression; right: Expression }
    | { kind: 'comparison'; first: Expression; rest: { operator: ComparisonOperator; operand: Expression }[] }
    | { kind: 'conditional'; test: Expression; then: Expression; otherwise: Expression | undefined }
    | { kind: 'unmodelled'; what: string }
  );

export type ExpressionOf<Kind> = Expression & { kind: Kind };

/** What is assigned to: a name, a namespace's attribute, or several of them. */
export type AssignTarget = Span & ({ name: string; attribute?: string } | { items: AssignTarget[] });

export interface Parameter extends Span {
  name: string;
  fallback: Expression | undefined;
}

export type Statement = Span &
  (
    | { kind: 'text'; text: string }
    | { kind: 'output'; expression: Expression }
    | { kind: 'if'; branches: { test: Expression; body: Statement[] }[]; otherwise: Statement[] }
    | {
        kind: 'for';
        target: AssignTarget;
        items: Expression;
        test: Expression | undefined;
        isRecursive: boolean;
        body: Statement[];
        otherwise: Statement[];
      }
    | { kind: 'set'; target: AssignTarget; value: Expression }
    /** `{% set x %}` has a target, and `{% filter %}` has none. */
    | { kind: 'capture'; target: AssignTarget | undefined; filters: Application[]; body: Statement[] }
    | { kind: 'macro'; name: string; parameters: Parameter[]; body: Statement[] }
    | { kind: 'call-block'; call: ExpressionOf<'call'>; parameters: Parameter[]; body: Statement[] }
    | { kind: 'with'; bindings: [AssignTarget, Expression][]; body: Statement[] }
    | { kind: 'generation'; body: Statement[]; tags: [Span, Span] }
    | { kind: 'break' | 'continue' }
    | { kind: 'unmodelled'; what: string }
  );

export type StatementOf<Kind> = Statement & { kind: Kind };
