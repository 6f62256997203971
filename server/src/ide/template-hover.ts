import { type Abilities, abilitiesOf, type Fate } from '../analysis/chat/abilities';
import { chatContext } from '../analysis/chat/chat';
import { samplerFor } from '../analysis/chat/sampler';
import { TWO_TURNS } from '../analysis/chat/samples';
import {
  namesRead,
  ownVariables,
  PASSED_VARIABLES,
  ROLE_VARIABLES,
  TEMPLATE_FUNCTIONS,
} from '../analysis/chat/variables';
import type { Folder } from '../folder/folder';
import type { Template } from '../formats/template';
import { describeFailure } from '../phrases/results';
import { matchLength } from '../text/collections';
import { type Span, touches } from '../text/span';
import { code } from './markdown';

const FATES: Record<Fate, string> = {
  kept: 'kept',
  dropped: '**dropped** in silence',
  refused: 'refused',
  raises: '**raises**',
  unknown: 'unknown',
};
const MASKS = {
  right: 'yes, with the closer',
  reply: '**not all of them**',
  closer: '**without the closer**',
  question: '**with the questions**',
};

function abilityRows(abilities: Abilities): [string, string][] {
  const { turns, reasoningForm: form, variables, mask } = abilities;
  const switches = variables.filter((name) => /think|reason/.test(name));
  const changes = (keeps: boolean | undefined) => (keeps === undefined ? 'unknown' : keeps ? 'no' : '**yes**');
  const reasoning = [
    form === undefined ? 'dropped' : form === 'content' ? 'only inline in `content`' : `from ${code(form)}`,
    form !== undefined && !abilities.keepsEarlierReasoning && 'dropped from earlier turns',
    switches.length > 0 && `switched by ${switches.map(code).join(', ')}`,
  ];
  return [
    ['System message', `${FATES[abilities.system]}${abilities.hasDefaultSystem ? '; has a default one' : ''}`],
    ['A later one', FATES[abilities.laterSystem]],
    ['Tools', abilities.tools === 'dropped' ? 'ignored' : FATES[abilities.tools]],
    [
      'Tool calls and results',
      `${FATES[abilities.calls]}${abilities.needsStringArguments ? ', with the arguments as a string' : ''}`,
    ],
    ['Reasoning', reasoning.filter(Boolean).join('; ')],
    [
      'Content as parts',
      abilities.needsParts ? 'needed' : abilities.parts === 'dropped' ? 'not understood' : FATES[abilities.parts],
    ],
    ['Its own variables', variables.map(code).join(', ') || 'none'],
    ['A reply opens with', turns?.opener ? code(turns.opener) : turns ? 'nothing of its own' : 'unknown'],
    ['A reply closes with', turns?.closer === undefined ? 'no token' : code(turns.closer)],
    ['Replies are marked', mask ? MASKS[mask] : 'no'],
    ['A question rewrites earlier turns', changes(abilities.keepsTextOnQuestion)],
    ["A tool's result rewrites them", abilities.calls === 'kept' ? changes(abilities.keepsTextOnResult) : 'unknown'],
  ];
}

/** The table "What this template can do", in Markdown. */
export function abilityTable(folder: Folder, template: Template): string {
  if (template.error) return '';
  const sampler = samplerFor(folder, template);
  const { failure } = sampler.render(TWO_TURNS);
  if (failure) return code(describeFailure(failure));
  const rows = abilityRows(abilitiesOf(sampler)).map(
    ([name, value]) => `| ${name} | ${value.replaceAll('|', '\\|')} |`,
  );
  return ['| What this template can do | |', '| :-- | :-- |', ...rows].join('\n');
}

/** What transformers gives a template of this folder, by name. */
export function givenVariables(folder: Folder): Map<string, string> {
  const { tokens } = chatContext(folder);
  const roles = [
    ...[...tokens].map(([name, content]) => [name, `In this folder it is ${code(content)}.`] as const),
    ...ROLE_VARIABLES.filter((name) => !tokens.has(name)).map(
      (name) => [name, 'This folder sets no such token, so it is undefined.'] as const,
    ),
  ];
  return new Map([...Object.entries(PASSED_VARIABLES), ...roles, ...Object.entries(TEMPLATE_FUNCTIONS)]);
}

export const templateAt = (folder: Folder, file: string, offset: number): Template | undefined =>
  folder.factsOf(file).templates.find(({ at }) => touches(at, offset));

/** A variable's meaning; and on a template file's first line, what the template can do. */
export function templateHover(
  folder: Folder,
  template: Template,
  offset: number,
): { markdown: string; span: Span } | undefined {
  const use = namesRead(template.body).find((name) => touches(template.spanOf(name), offset));
  const isOwn = use && ownVariables({ body: template.body, context: chatContext(folder) }).has(use.name);
  const meaning = isOwn
    ? 'transformers does not pass it. A caller may, as an argument of `apply_chat_template`.'
    : use && givenVariables(folder).get(use.name);
  if (use && meaning) return { markdown: `${code(use.name)}\n\n${meaning}`, span: template.spanOf(use) };
  const firstLine = template.spanOf({ start: 0, end: matchLength(/^.*/.exec(template.source)) });
  const markdown = template.isFile && touches(firstLine, offset) ? abilityTable(folder, template) : '';
  return markdown ? { markdown, span: firstLine } : undefined;
}
