import { entryOf } from '../../../text/collections';
import { equals } from './comparing';
import { raise } from './failure';
import { type Call, Instance, type Value } from './values';

/** The state of a `for`. It takes items only as they are needed, since its test may read what its body changes. */
export class LoopState {
  index = -1;
  private readonly taken: Value[] = [];
  private lastChanged: Value | undefined;
  /** The template's `loop`. */
  readonly variable: Instance;

  constructor(
    private readonly source: Iterator<Value>,
    private readonly depth: number,
    recurse: (call: Call) => Value,
  ) {
    this.variable = new Instance('LoopContext', recurse, (name) => this.attribute(name));
  }

  next(): Value | undefined {
    return this.takeUpTo(++this.index);
  }

  private takeUpTo(index: number): Value | undefined {
    for (let step; this.taken.length <= index && !(step = this.source.next()).done;) this.taken.push(step.value);
    return this.taken[index];
  }

  private attribute(name: string): Value | undefined {
    const { index, depth } = this;
    const length = () => (this.takeUpTo(Infinity), this.taken.length);
    const attributes: Record<string, () => Value | undefined> = {
      index: () => BigInt(index + 1),
      index0: () => BigInt(index),
      first: () => index === 0,
      last: () => this.takeUpTo(index + 1) === undefined,
      length: () => BigInt(length()),
      revindex: () => BigInt(length() - index),
      revindex0: () => BigInt(length() - index - 1),
      depth: () => BigInt(depth + 1),
      depth0: () => BigInt(depth),
      previtem: () => this.taken[index - 1],
      nextitem: () => this.takeUpTo(index + 1),
      cycle: () =>
        new Instance('method', ({ positional }) =>
          positional.length ? (positional[index % positional.length] as Value) : raise('no items for cycling given'),
        ),
      changed: () =>
        new Instance('method', ({ positional }) => {
          const isChanged = this.lastChanged === undefined || !equals(this.lastChanged, positional);
          this.lastChanged = positional;
          return isChanged;
        }),
    };
    return entryOf(attributes, name)?.();
  }
}
