// A template as llama-server runs it.
import { Folder } from '../../folder/folder';
import { Template } from '../../formats/template';
import { type Construct, unreadConstructs } from '../../loaders/llama-cpp/engine-syntax';
import lacking from '../../loaders/llama-cpp/lacking.json';
import { type Rendering } from '../../syntax/jinja/runtime/render';
import { typeOf, type Value } from '../../syntax/jinja/runtime/values';
import { type Expression } from '../../syntax/jinja/tree';
import { expressionsIn, namesSetBy, statementsIn } from '../../syntax/jinja/walk';
import { isDefined, uniqueBy } from '../../text/collections';
import { type Span } from '../../text/span';
import { renderChat } from '../chat/chat';
import { type Conversation, readConversation } from '../chat/conversation';
import { holdsAll, Sampler, samplerFor } from '../chat/sampler';
import { inParts, ONE_TURN, QUESTION, SAID, user } from '../chat/samples';

/** Uses of built-ins with which the server does not start, such as "method str format". */
const LACKING = new Set(lacking);

/** The server tries such chats when it starts, with thinking turned on and no `tools` at all. */
const TRIED = [QUESTION, [...ONE_TURN, user(SAID.nextQuestion)]];

function renderServed({ body, context }: Sampler, messages: object[]): Rendering {
  const json = JSON.stringify({
    messages,
    add_generation_prompt: true,
    chat_template_kwargs: { enable_thinking: true },
  });
  const { variables, size } = readConversation(json) as Conversation;
  const given = new Map([...variables].filter(([, value]) => value !== null));
  return renderChat(body, context, { variables: given, size }, true);
}

const NAMES_OF_TYPES: Record<string, string> = { str: 'a string', list: 'a list', dict: 'a mapping', int: 'a number' };

/** A built-in is reached once its input has a value. */
function lackIn(expression: Expression, values: ReadonlyMap<Expression, Value>, ownNames: string[]): Construct[] {
  const used = (role: string, name: string, { start, end }: Span, input: Expression): Construct[] => {
    const value = values.get(input);
    if (value === undefined) return [];
    const type = role === 'function' ? undefined : typeOf(value);
    if (!LACKING.has([role, type, name].filter(isDefined).join(' '))) return [];
    const what = `the ${role} ${name}${type ? ` on ${NAMES_OF_TYPES[type]}` : ''}`;
    return [
      {
        start,
        end,
        what,
        remedy: ['format', '%'].includes(name) ? 'Join the parts with ~.' : 'Write the template without it.',
      },
    ];
  };
  if (
    expression.kind === 'filter' &&
    expression.applied.name === 'map' &&
    expression.applied.args.positional.length > 0
  )
    return used('filter', 'map(FILTER)', expression.applied, expression.input);
  if (expression.kind === 'filter' || expression.kind === 'test')
    return used(expression.kind, expression.applied.name, expression.applied.nameAt, expression.input);
  if (expression.kind === 'binary') return used('operator', expression.operator, expression, expression.left);
  if (expression.kind !== 'call') return [];
  const { callee } = expression;
  if (callee.kind === 'attribute')
    return used('method', callee.name, { start: callee.object.end, end: callee.end }, callee.object);
  return callee.kind === 'name' && !ownNames.includes(callee.name) ? used('function', callee.name, callee, callee) : [];
}

/** Syntax that it cannot read, and built-ins that it lacks and that a plain chat reaches. */
export function constructsRefused(folder: Folder, template: Template): Construct[] {
  const sampler = samplerFor(folder, template);
  const expressions = expressionsIn(template.body);
  const ownNames = statementsIn(template.body).flatMap(namesSetBy);
  const [asText, asParts] = [TRIED, TRIED.map(inParts)].map((chats) => {
    const renderings = chats.map((messages) => renderServed(sampler, messages));
    const lacks = renderings.flatMap(({ values }) =>
      values ? expressions.flatMap((expression) => lackIn(expression, values, ownNames)) : [],
    );
    return {
      lacks,
      works: lacks.length === 0 && renderings.every((rendering) => holdsAll(rendering, [SAID.question])),
    };
  });
  // Where a content fails as a text, the server gives it in parts.
  const reached = asParts?.works ? [] : ((sampler.form.parts ? asParts : asText)?.lacks ?? []);
  return [...unreadConstructs(template), ...uniqueBy(reached, ({ start, what }) => `${start} ${what}`)];
}

/** Whether the prompt with `enable_thinking` is another than without. The server turns it on only if it finds thinking. */
export function thinkingChanges(folder: Folder, template: Template): boolean {
  const { body, context } = samplerFor(folder, template);
  const promptWith = (chat_template_kwargs: object) => {
    const json = JSON.stringify({ messages: QUESTION, add_generation_prompt: true, chat_template_kwargs });
    return renderChat(body, context, readConversation(json) as Conversation).text;
  };
  const trained = promptWith({});
  const served = promptWith({ enable_thinking: true });
  return trained !== undefined && served !== undefined && trained !== served && /think/i.test(trained + served);
}
