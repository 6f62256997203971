import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { Str } from '../../syntax/jinja/runtime/str';
import { asText, Dict, type Value } from '../../syntax/jinja/runtime/values';
import { neighbours } from '../../text/collections';

/** What `apply_chat_template` is given, as the template's variables. */
export interface Conversation {
  variables: ReadonlyMap<string, Value>;
  /** The length of its JSON. A longer conversation may take more steps. */
  size: number;
}

const DEEPEST_NESTING = 200;

/** Numbers keep their kind and keys their order, which JSON.parse would lose. */
function valueOf(node: Node, json: string, depth = 0): Value {
  if (depth > DEEPEST_NESTING) throw new RangeError();
  const inner = (child: Node) => valueOf(child, json, depth + 1);
  const { children = [] } = node;
  if (node.type === 'array') return children.map(inner);
  if (node.type === 'object')
    return new Dict(children.flatMap((property) => neighbours(property.children?.map(inner) ?? [])));
  if (node.type !== 'number')
    return node.type === 'string' ? new Str(node.value as string) : (node.value as boolean | null);
  const digits = json.slice(node.offset, node.offset + node.length);
  return /^-?\d+$/.test(digits) ? BigInt(digits) : Number(digits);
}

/** An error is a sentence without its subject. */
export function readJsonValue(json: string): { value: Value } | { error: string } {
  try {
    const errors: ParseError[] = [];
    const root = parseTree(json, errors, { disallowComments: true });
    const [first] = errors;
    if (!first) return { value: root ? valueOf(root, json) : null };
    const line = json.slice(0, first.offset).split('\n').length;
    const column = first.offset - json.slice(0, first.offset).lastIndexOf('\n');
    const problem = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    return { error: `is not JSON: ${problem} at ${line > 1 ? `line ${line}, ` : ''}column ${column}.` };
  } catch (error) {
    if (error instanceof RangeError) return { error: 'is nested too deeply.' };
    throw error;
  }
}

interface Arguments {
  messages: Value;
  tools: Value;
  documents?: Value;
  switches: Value;
  generationPrompt: Value;
}

export function conversationOf(given: Arguments, size: number): Conversation | { error: string } {
  const { messages, tools, documents = null, switches, generationPrompt } = given;
  if (!Array.isArray(messages)) return { error: 'It must hold a list of messages, or an object with "messages".' };
  for (const [key, items] of Object.entries({ tools, documents })) {
    if (items !== null && !(Array.isArray(items) && items.every((item) => item instanceof Dict)))
      return { error: `"${key}" must be a list of objects.` };
  }
  if (switches !== null && !(switches instanceof Dict)) return { error: '"chat_template_kwargs" must be an object.' };
  const variables = new Map<string, Value>([
    ['messages', messages],
    ['tools', tools],
    ['documents', documents],
    ['add_generation_prompt', generationPrompt],
    ...(switches?.entries ?? []).map(([key, value]) => [asText(key), value] as const),
  ]);
  return { variables, size };
}

/** Reads a list of messages, or an object with `messages` and the other arguments. */
export function readConversation(json: string, generationPrompt = false): Conversation | { error: string } {
  const read = readJsonValue(json);
  if ('error' in read) return { error: `It ${read.error}` };
  const given = read.value instanceof Dict ? read.value : new Dict([[new Str('messages'), read.value]]);
  const field = (key: string) => given.field(key) ?? null;
  return conversationOf(
    {
      messages: field('messages'),
      tools: field('tools'),
      documents: field('documents'),
      switches: field('chat_template_kwargs'),
      generationPrompt: generationPrompt || (given.field('add_generation_prompt') ?? false),
    },
    json.length,
  );
}
