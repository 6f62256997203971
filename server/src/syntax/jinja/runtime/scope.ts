import { memoize } from '../../../text/keeping';
import { count } from '../../../text/wording';
import type { AssignTarget, Statement } from '../tree';
import { expressionsOf, inScope, isName, namesSetBy, within } from '../walk';
import { raise } from './failure';
import { listOf, Namespace, type Value } from './values';

/** Which names a body reads or sets itself, and which of them it sets before it reads them. */
const namesIn = memoize((body: Statement[]) => {
  const mentioned = new Set<string>();
  const setFirst = new Set<string>();
  const outright = new Set(body);
  for (const statement of inScope(body)) {
    const read =
      statement.kind === 'macro' ? [] : statement.kind === 'for' ? [statement.items] : expressionsOf(statement);
    for (const { name } of within(read).filter(isName)) mentioned.add(name);
    for (const name of namesSetBy(statement)) {
      if (!mentioned.has(name) && outright.has(statement)) setFirst.add(name);
      mentioned.add(name);
    }
  }
  return { mentioned, setFirst };
});

/** The variables of the template, of one turn of a loop, or of a macro or block. */
export class Scope {
  readonly values = new Map<string, Value>();

  constructor(
    private readonly body: Statement[],
    private readonly outer: Scope | ReadonlyMap<string, Value>,
  ) {}

  /** A variable that is set later on hides the caller's of that name from the start, as Jinja compiles it. */
  get(name: string, isHidden = false): Value | undefined {
    const value = this.values.get(name);
    if (value !== undefined) return value;
    const { mentioned, setFirst } = namesIn(this.body);
    const hides = mentioned.has(name) ? setFirst.has(name) : isHidden;
    return this.outer instanceof Scope ? this.outer.get(name, hides) : hides ? undefined : this.outer.get(name);
  }

  assign(target: AssignTarget, value: Value): void {
    if ('items' in target) {
      const values = listOf(value);
      if (values.length !== target.items.length)
        raise(`${count(values.length, 'value')} cannot be unpacked into ${target.items.length}`);
      return target.items.forEach((item, index) => this.assign(item, values[index] as Value));
    }
    if (target.attribute === undefined) return void this.values.set(target.name, value);
    const namespace = this.get(target.name);
    if (!(namespace instanceof Namespace)) raise('cannot assign attribute on non-namespace object');
    namespace.fields.set(target.attribute, value);
  }
}
