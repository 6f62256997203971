import type { Rendering } from '../../syntax/jinja/runtime/render';
import { marksReplies, maskProblem, type MaskProblem } from './mask';
import { holdsAll, type SampleOptions, type Sampler } from './sampler';
import {
  assistant,
  ONE_TURN,
  QUESTION,
  reasonedTurns,
  REASONING_FORMS,
  SAID,
  system,
  toolTurn,
  TWO_TURNS,
  user,
  type Message,
} from './samples';
import { turnsOf, type Turns } from './turns';
import { ownVariables } from './variables';

export type Fate = 'kept' | 'dropped' | 'refused' | 'raises' | 'unknown';

export function fateIn(rendering: Rendering, ...said: string[]): Fate {
  const kind = rendering.failure?.kind;
  if (!kind) return holdsAll(rendering, said) ? 'kept' : 'dropped';
  return kind === 'refuses' ? 'refused' : kind === 'raises' ? 'raises' : 'unknown';
}

export const withSystem = (sampler: Sampler): Rendering =>
  sampler.render([system(SAID.system), ...QUESTION], { prompt: true });

export const withLaterSystem = (sampler: Sampler): Rendering =>
  sampler.render([...ONE_TURN, system(SAID.laterSystem), user(SAID.nextQuestion)], { prompt: true });

/** Some templates print a call only where its content is empty, and others only where it is null. */
export function withCall(sampler: Sampler, asString = false): Rendering {
  const [empty, none] = ['', null].map((content) =>
    sampler.render(toolTurn({ asString, content }), { tools: true }),
  ) as [Rendering, Rendering];
  return fateIn(empty, SAID.argument) === 'dropped' &&
    fateIn(none, SAID.argument) !== 'dropped' &&
    (!none.failure || /"dict"/.test(none.failure.message))
    ? none
    : empty;
}

/** The first form of a reply whose reasoning is printed. */
export const reasoningForm = (sampler: Sampler): string | undefined =>
  REASONING_FORMS.find((form) => holdsAll(sampler.render(reasonedTurns(form)), [SAID.nextThought]));

export interface Abilities {
  system: Fate;
  laterSystem: Fate;
  hasDefaultSystem: boolean;
  tools: Fate;
  /** A call and its result. */
  calls: Fate;
  needsStringArguments: boolean;
  reasoningForm: string | undefined;
  keepsEarlierReasoning: boolean;
  parts: Fate;
  needsParts: boolean;
  variables: string[];
  turns: Turns | undefined;
  /** Nothing where it has no `{% generation %}`. */
  mask: 'right' | MaskProblem['kind'] | undefined;
  /** Whether the earlier text stays as it is. Nothing where the sample does not render. */
  keepsTextOnResult: boolean | undefined;
  keepsTextOnQuestion: boolean | undefined;
}

export function abilitiesOf(sampler: Sampler): Abilities {
  const called = [SAID.tool, SAID.argument, SAID.result];
  const needsStringArguments =
    fateIn(withCall(sampler), ...called) === 'raises' && fateIn(withCall(sampler, true), ...called) === 'kept';
  const form = reasoningForm(sampler);
  const plain = sampler.render(TWO_TURNS);
  const turns = turnsOf(sampler);
  const keepsText = (messages: Message[]) => {
    const before = sampler.render(messages.slice(0, 2)).text;
    const after = sampler.render(messages.slice(0, 3), { prompt: true }).text;
    return before === undefined || after === undefined ? undefined : after.startsWith(before);
  };
  const parts = sampler.render(TWO_TURNS, { parts: true });
  const opening = sampler.render(QUESTION).text?.split(SAID.question)[0] ?? '';
  return {
    system: fateIn(withSystem(sampler), SAID.system),
    laterSystem: fateIn(withLaterSystem(sampler), SAID.laterSystem),
    hasDefaultSystem: !sampler.form.system && !sampler.form.tools && /(\p{L}+[ ,]+){3}\p{L}/u.test(opening),
    tools: fateIn(sampler.render(QUESTION, { tools: true, prompt: true }), SAID.toolDescription),
    calls: fateIn(withCall(sampler, needsStringArguments), ...called),
    needsStringArguments,
    reasoningForm: form,
    keepsEarlierReasoning: form !== undefined && holdsAll(sampler.render(reasonedTurns(form)), [SAID.thought]),
    // A list that is printed as Python spells it is not understood.
    parts: parts.text?.includes("'type': 'text'") ? 'dropped' : fateIn(parts, SAID.question, SAID.reply),
    needsParts: sampler.form.parts ?? false,
    variables: [...ownVariables(sampler).keys()],
    turns,
    mask:
      marksReplies(sampler.body) && !plain.failure ? (maskProblem(plain, turns?.closer)?.kind ?? 'right') : undefined,
    keepsTextOnResult: keepsText(toolTurn({ asString: needsStringArguments })),
    keepsTextOnQuestion: keepsText(form ? reasonedTurns(form) : TWO_TURNS),
  };
}

export interface Sample {
  name: string;
  messages: Message[];
  options?: SampleOptions;
}

/** Conversations that take a template through its usual branches. */
export const ALL_SAMPLES: Sample[] = [
  { name: 'two turns', messages: TWO_TURNS },
  { name: 'one turn', messages: ONE_TURN },
  { name: 'a generation prompt', messages: TWO_TURNS.slice(0, 3), options: { prompt: true } },
  { name: 'a system message', messages: [system(SAID.system), ...TWO_TURNS] },
  { name: 'a later system message', messages: [...ONE_TURN, system(SAID.laterSystem), ...TWO_TURNS.slice(2)] },
  { name: 'content as parts', messages: TWO_TURNS, options: { parts: true } },
  { name: 'documents', messages: TWO_TURNS, options: { documents: true } },
  { name: 'an empty reply', messages: [...QUESTION, assistant(null)], options: { parts: false } },
  ...REASONING_FORMS.map((form) => ({ name: 'reasoning', messages: reasonedTurns(form) })),
  ...[
    {},
    { asString: true },
    { content: null },
    { content: null, asString: true },
    { calls: 2, content: SAID.reply },
    { fields: { reasoning_content: SAID.thought, thinking: SAID.thought } },
  ].flatMap((call) =>
    [toolTurn(call), [...toolTurn(call), assistant(SAID.nextReply)]].map((messages) => ({
      name: 'a tool call',
      messages,
      options: { tools: true },
    })),
  ),
];

/** The samples that two templates print differently, by name. Failing in the same way is no difference. */
export function differingSamples(old: Sampler, now: Sampler): string[] {
  const outcome = ({ text, failure }: Rendering) => (failure ? failure.kind : `text ${text}`);
  const form = { parts: false, system: false, tools: false, ...old.form };
  const differing = ALL_SAMPLES.filter(
    ({ messages, options }) =>
      outcome(old.render(messages, { ...form, ...options })) !== outcome(now.render(messages, { ...form, ...options })),
  );
  return [...new Set(differing.map(({ name }) => name))];
}
