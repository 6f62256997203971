import type { JsonNode, JsonNumber, JsonObject, JsonString, Member } from './nodes';

/** A sound, flat object, and those of its members whose value may differ in a twin: its strings and numbers. */
export interface Pattern {
  model: JsonObject;
  variables: Member[];
  /** The keys of `variables`. */
  keys: string[];
}

export function patternOf(model: JsonNode | undefined): Pattern | undefined {
  if (model?.type !== 'object' || !model.sound) return undefined;
  const { members } = model;
  const isFlat = members.every(({ value }) => !('sound' in value));
  if (!isFlat || new Set(members.map(({ key }) => key.value)).size < members.length) return undefined;
  const variables = members.filter(({ value }) => value.type === 'string' || value.type === 'number');
  return { model, variables, keys: variables.map(({ key }) => key.value) };
}

/**
 * An object that is spelled like an earlier one, byte for byte, but for its strings and whole numbers. Thousands of
 * added tokens are, so each holds only those, and makes its members when they are asked for.
 */
export class Twin implements JsonObject {
  readonly type = 'object';
  readonly sound = true;
  private made: Member[] | undefined;

  constructor(
    readonly pattern: Pattern,
    /** One for each of the pattern's variables. */
    private readonly values: (JsonString | JsonNumber)[],
    readonly start: number,
    readonly end: number,
  ) {}

  get members(): Member[] {
    let shift = this.start - this.pattern.model.start;
    const moved = <T extends JsonNode>(node: T): T => ({ ...node, start: node.start + shift, end: node.end + shift });
    return (this.made ??= this.pattern.model.members.map((member) => {
      const key = moved(member.key);
      const value = this.variable(key.value) ?? moved(member.value);
      shift = value.end - member.value.end;
      return { key, value, start: key.start, end: value.end };
    }));
  }

  variable(key: string): JsonNode | undefined {
    return this.values[this.pattern.keys.indexOf(key)];
  }
}
