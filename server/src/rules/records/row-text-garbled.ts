import { isObject, parseRecord } from '../../analysis/dataset/fields';
import { type JsonPath, type Turn } from '../../analysis/dataset/shapes';
import { Str } from '../../syntax/jinja/runtime/str';
import { Dict } from '../../syntax/jinja/runtime/values';
import { escapeJson } from '../../syntax/json/splices';
import { shorten, visible } from '../../text/wording';
import { type Rule } from '../rule';

export const rowTextGarbled: Rule = {
  name: 'row-text-garbled',
  severity: 'warning',
  when: "A tool call's arguments are a JSON string, as in OpenAI's format, and the template encodes them again.",
  quiet: 'The template prints the string as it is.',
  harm: ['has a garbled tool call', 'have a garbled tool call'],
  checkRecord({ examples }) {
    for (const { source, text } of examples) {
      for (const { given, path } of (source.turns ?? []).flatMap(argumentsIn)) {
        const twice = [false, true]
          .map((asciiOnly) => `"${escapeJson(given, asciiOnly)}"`)
          .find((json) => text.includes(json));
        if (twice === undefined || !isObject(parseRecord(given))) continue;
        return {
          path,
          fact: `The arguments of a tool call are a JSON string, and the template encodes them again, so the model learns to write ${shorten(visible(twice), 50)}.`,
          remedy: 'Give "arguments" as an object: json.loads() them.',
        };
      }
    }
    return undefined;
  },
};

function argumentsIn({ message, path }: Turn): { given: string; path: JsonPath }[] {
  const calls = message.field('tool_calls');
  return (Array.isArray(calls) ? calls : []).flatMap((call, index) => {
    const inner = call instanceof Dict ? (call.field('function') ?? call) : undefined;
    const given = inner instanceof Dict ? inner.field('arguments') : undefined;
    return given instanceof Str ? [{ given: given.text, path: [...path, 'tool_calls', index] }] : [];
  });
}
