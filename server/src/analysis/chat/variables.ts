import { ROLES } from '../../formats/mention';
import type { ExpressionOf, Statement } from '../../syntax/jinja/tree';
import { expressionsIn, isName, namesBoundBy, namesSetBy, statementsIn } from '../../syntax/jinja/walk';
import { groupBy, type NonEmpty } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { isTypoOf } from '../../text/near-match';
import type { Sampler } from './sampler';

/** What `apply_chat_template` passes besides the roles' tokens, and what its environment has. The texts are Markdown. */
export const PASSED_VARIABLES: Record<string, string> = {
  messages: 'The conversation: a list of messages, each with `role` and `content`. A reply may have `tool_calls`.',
  add_generation_prompt:
    "True when the text must end with the start of the assistant's turn, as it must for generation. False in training.",
  tools: 'The tools that the model may call, as a list of JSON schemas; or `none`.',
  documents: 'Documents to answer from, each with `title` and `text`; or `none`.',
};

export const TEMPLATE_FUNCTIONS: Record<string, string> = {
  raise_exception: '`raise_exception(message)` refuses the conversation: `apply_chat_template` raises.',
  strftime_now: '`strftime_now(format)` gives the date and time of rendering, such as `strftime_now("%d %b %Y")`.',
  namespace: '`namespace(a=1)` makes an object whose attributes outlive a turn of a loop, which `set` alone does not.',
  range: '`range(stop)` or `range(start, stop, step)`, of up to 100,000 numbers.',
};

export const ROLE_VARIABLES = ROLES.map((role) => `${role}_token`);
const FROM_JINJA = ['loop', 'caller', 'varargs', 'kwargs', 'dict', 'cycler', 'joiner', 'lipsum'];

export const namesRead = memoize((body: Statement[]) => expressionsIn(body).filter(isName));

const namesSet = memoize(
  (body: Statement[]) =>
    new Set(statementsIn(body).flatMap((statement) => [...namesSetBy(statement), ...namesBoundBy(statement)])),
);

const isGiven = (name: string): boolean =>
  Object.hasOwn(PASSED_VARIABLES, name) ||
  Object.hasOwn(TEMPLATE_FUNCTIONS, name) ||
  FROM_JINJA.includes(name) ||
  ROLE_VARIABLES.includes(name);

/** The variables that only a caller can give: those that the template reads before it sets them, if it ever does. */
export function ownVariables({
  body,
  context,
}: Pick<Sampler, 'body' | 'context'>): Map<string, NonEmpty<ExpressionOf<'name'>>> {
  const setFrom = new Map<string, number>();
  for (const statement of statementsIn(body).reverse()) {
    for (const name of namesSetBy(statement)) setFrom.set(name, statement.kind === 'macro' ? 0 : statement.end);
    for (const name of namesBoundBy(statement)) setFrom.set(name, statement.start);
  }
  const free = namesRead(body).filter(
    ({ name, start }) => !isGiven(name) && !context.tokens.has(name) && start < (setFrom.get(name) ?? Infinity),
  );
  return groupBy(free, ({ name }) => name);
}

/** Own variables that the template never sets, and that are a slip away from one that transformers passes. */
export function misspeltVariables(
  sampler: Pick<Sampler, 'body' | 'context'>,
): { uses: NonEmpty<ExpressionOf<'name'>>; meant: string }[] {
  return [...ownVariables(sampler)].flatMap(([name, uses]) => {
    // `eot_token` is another token, and no slip of `eos_token`.
    const candidates = [
      ...Object.keys(PASSED_VARIABLES),
      ...ROLE_VARIABLES.filter((role) => role.slice(0, 3) === name.slice(0, 3).toLowerCase()),
    ];
    const meant = namesSet(sampler.body).has(name)
      ? undefined
      : candidates.find((candidate) => isTypoOf(name, candidate));
    return meant ? [{ uses, meant }] : [];
  });
}
