const user = (content: string) => ({ role: 'user', content });
const assistant = (content: string, fields = {}) => ({ role: 'assistant', content, ...fields });

const WEATHER = {
  type: 'function',
  function: {
    name: 'get_weather',
    description: "Gives a city's weather",
    parameters: {
      type: 'object',
      properties: { city: { type: 'string', description: 'The city' } },
      required: ['city'],
    },
  },
};
const CALL = { id: 'call00001', type: 'function', function: { name: 'get_weather', arguments: { city: 'Paris' } } };

/** Conversations to start from, by name. A template may take reasoning from a field of another name. */
export const presetsFor = (reasoningField: string): Record<string, object> => ({
  'A chat': { messages: [user('What is 2 + 2?'), assistant('It is 4.'), user('Thanks!')], add_generation_prompt: true },
  'Training text': {
    messages: [{ role: 'system', content: 'Be brief.' }, user('What is 2 + 2?'), assistant('It is 4.')],
  },
  Reasoning: {
    messages: [user('What is 2 + 2?'), assistant('It is 4.', { [reasoningField]: 'Two and two make four.' })],
  },
  'A tool call': {
    messages: [
      user('Is it warm in Paris?'),
      assistant('', { tool_calls: [CALL] }),
      { role: 'tool', name: 'get_weather', tool_call_id: CALL.id, content: '22 °C' },
      assistant('Yes, 22 °C.'),
    ],
    tools: [WEATHER],
  },
  'Content as parts': {
    messages: [{ role: 'user', content: [{ type: 'image' }, { type: 'text', text: 'What is this?' }] }],
    add_generation_prompt: true,
  },
});
