// The conversations by which templates are judged. Every message has a text of its own, so that it can be found again.

export const SAID = {
  system: 'System note',
  laterSystem: 'Later note',
  question: 'First question',
  reply: 'First reply',
  nextQuestion: 'Second question',
  nextReply: 'Second reply',
  thought: 'Some thought',
  nextThought: 'Other thought',
  tool: 'look_up_city',
  toolDescription: 'Finds one place',
  parameter: 'city_name',
  argument: 'Ouagadougou',
  result: 'Tool outcome',
};

export interface Message {
  role: string;
  content: string | null;
  [field: string]: unknown;
}

export const user = (content: string): Message => ({ role: 'user', content });
export const system = (content: string): Message => ({ role: 'system', content });
export const assistant = (content: string | null, fields = {}): Message => ({ role: 'assistant', content, ...fields });

export const QUESTION = [user(SAID.question)];
export const ONE_TURN = [...QUESTION, assistant(SAID.reply)];
export const TWO_TURNS = [...ONE_TURN, user(SAID.nextQuestion), assistant(SAID.nextReply)];

export const TOOLS = [
  {
    type: 'function',
    function: {
      name: SAID.tool,
      description: SAID.toolDescription,
      parameters: {
        type: 'object',
        properties: { [SAID.parameter]: { type: 'string', description: 'Its name' } },
        required: [SAID.parameter],
      },
    },
  },
];

export const DOCUMENTS = [{ title: 'Some title', text: 'Some source' }];

const ARGUMENTS = { [SAID.parameter]: SAID.argument };
/** Mistral's templates want nine characters. */
const CALL_ID = 'call00001';

interface ToolTurn {
  asString?: boolean;
  calls?: number;
  content?: string | null;
  fields?: object;
}

/** A call and its result, as transformers documents them. Some templates want the arguments as a string. */
export function toolTurn({ asString = false, calls = 1, content = '', fields = {} }: ToolTurn = {}): Message[] {
  const call = {
    id: CALL_ID,
    type: 'function',
    function: { name: SAID.tool, arguments: asString ? JSON.stringify(ARGUMENTS) : ARGUMENTS },
  };
  return [
    ...QUESTION,
    assistant(content, { tool_calls: Array<object>(calls).fill(call), ...fields }),
    { role: 'tool', name: SAID.tool, tool_call_id: CALL_ID, content: SAID.result },
  ];
}

/** The ways in which a reply can hold its reasoning: in a field, or inline. */
export const REASONING_FORMS = ['reasoning_content', 'thinking', 'reasoning', 'thought', 'content'];

export const reasoned = (form: string, thought: string, reply: string): Message =>
  form === 'content' ? assistant(`<think>\n${thought}\n</think>\n\n${reply}`) : assistant(reply, { [form]: thought });

export const reasonedTurns = (form: string): Message[] => [
  ...QUESTION,
  reasoned(form, SAID.thought, SAID.reply),
  user(SAID.nextQuestion),
  reasoned(form, SAID.nextThought, SAID.nextReply),
];

export const inParts = (messages: Message[]): object[] =>
  messages.map((message) => ({ ...message, content: [{ type: 'text', text: message.content }] }));
