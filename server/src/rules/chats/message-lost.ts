import { fateIn, withCall, withLaterSystem, withSystem } from '../../analysis/chat/abilities';
import { holdsAll, type Sampled, sampledTemplate } from '../../analysis/chat/sampler';
import { SAID, TWO_TURNS } from '../../analysis/chat/samples';
import { undefinedCall } from '../../analysis/chat/undefined-call';
import { misspeltVariables } from '../../analysis/chat/variables';
import type { Template } from '../../formats/template';
import { expressionsIn, expressionsOf, statementsIn } from '../../syntax/jinja/walk';
import { hasItems } from '../../text/collections';
import type { Span } from '../../text/span';
import { list, shorten, visible } from '../../text/wording';
import type { Draft, Rule } from '../rule';

export const messageLost: Rule = {
  name: 'message-lost',
  severity: 'warning',
  when: 'A question or a reply is not in the text, as with an empty template. It is info if a system message vanishes, or if the template speaks of tools and a call in the documented form raises or vanishes.',
  quiet: 'The template refuses the message with `raise_exception`.',
  check(folder) {
    const sampled = sampledTemplate(folder);
    if (!sampled || sampled.sampler.render(TWO_TURNS).failure || misspeltVariables(sampled.sampler).length > 0)
      return [];
    const turns = lostTurns(sampled);
    const calls = () => (undefinedCall(folder) ? [] : lostCalls(sampledTemplate(folder, true) ?? sampled));
    return turns.length ? turns : [...lostSystem(sampled), ...calls()];
  },
};

/** The test on roles that decides about this one: one that names it, or else the first. */
function roleTest({ body, source }: Template, role: string): Span | undefined {
  const tests = statementsIn(body).flatMap((statement) =>
    statement.kind === 'if' || statement.kind === 'for' ? expressionsOf(statement) : [],
  );
  const holding = (word: string) => tests.find(({ start, end }) => source.slice(start, end).includes(word));
  return holding(role) ?? holding('role') ?? holding('messages');
}

function lostTurns({ template, sampler }: Sampled): Draft[] {
  const rendered = sampler.render(TWO_TURNS);
  const lost = TWO_TURNS.filter(({ content }) => !holdsAll(rendered, [content ?? '']));
  if (!hasItems(lost)) return [];
  const roles = [...new Set(lost.map(({ role }) => role))];
  const which =
    lost.length === TWO_TURNS.length
      ? 'No message reaches'
      : `${lost.length === 2 * roles.length ? 'The' : 'Some of the'} ${list(roles)} messages never reach`;
  const message =
    template.source.trim() === ''
      ? 'The template is empty, so every chat becomes an empty text. Write one, or remove it.'
      : `${which} the text, and nothing raises. Print every message, or refuse it with raise_exception.`;
  return [{ at: template.placeOf(roleTest(template, lost[0].role)), message }];
}

function lostSystem({ template, sampler }: Sampled): Draft[] {
  const first = fateIn(withSystem(sampler), SAID.system);
  const later = fateIn(withLaterSystem(sampler), SAID.laterSystem);
  if (first !== 'dropped' && later !== 'dropped') return [];
  const message = `A system message${first === 'dropped' ? '' : ' later in the chat'} never reaches the text, and nothing raises. If your data has such messages, print or refuse them.`;
  return [{ at: template.placeOf(roleTest(template, 'system')), severity: 'info', message }];
}

function lostCalls({ template, sampler }: Sampled): Draft[] {
  const spoken = expressionsIn(template.body).filter(
    (one) =>
      ('name' in one && /^tool(s|_calls)$/.test(one.name)) || (one.kind === 'string' && one.value === 'tool_calls'),
  );
  if (spoken.length === 0) return [];
  const rendering = withCall(sampler);
  const { failure } = rendering;
  if (failure?.kind === 'raises') {
    const remedy = withCall(sampler, true).failure
      ? 'Mend this expression.'
      : 'The template takes the arguments only as a string: pass them through tojson where they are none.';
    const message = `A tool call in the form that transformers documents raises: ${visible(shorten(failure.message, 200))}. ${remedy}`;
    return [{ at: template.placeOf(failure.span), severity: 'info', message }];
  }
  const lost = Object.entries({ 'a tool call': SAID.argument, "a tool's result": SAID.result }).filter(
    ([, said]) => fateIn(rendering, said) === 'dropped',
  );
  const message = `The template speaks of tools, but ${list(lost.map(([what]) => what))} in the form that transformers documents never ${lost.length > 1 ? 'reach' : 'reaches'} the text. Check this before you train on tool use.`;
  return lost.length ? [{ at: template.placeOf(spoken.at(-1)), severity: 'info', message }] : [];
}
