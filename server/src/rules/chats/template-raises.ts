import { sampledTemplate } from '../../analysis/chat/sampler';
import { QUESTION, TWO_TURNS } from '../../analysis/chat/samples';
import { undefinedCall } from '../../analysis/chat/undefined-call';
import { misspeltVariables, namesRead, ownVariables, ROLE_VARIABLES } from '../../analysis/chat/variables';
import type { Folder } from '../../folder/folder';
import { tablesAreWhole } from '../../folder/slots';
import type { Template } from '../../formats/template';
import { loadsOf } from '../../loaders/loads';
import type { Expression } from '../../syntax/jinja/tree';
import { expressionsIn, isName } from '../../syntax/jinja/walk';
import { overlaps, type Splice } from '../../text/span';
import { shorten, visible } from '../../text/wording';
import type { Draft, Fix, Rule } from '../rule';
import { templateFix } from './template-fix';

export const templateRaises: Rule = {
  name: 'template-raises',
  severity: 'error',
  when: 'A plain chat raises, as `bos_token + …` does with no BOS. It is info if the template needs a variable of its own. A branch for tools or reasoning that calls a macro or a filter which is defined nowhere is an error too.',
  quiet: 'It renders with a system message, with tools or with content as parts; it calls `raise_exception`.',
  fixes: 'Take an unset token out of the sum.',
  check(folder) {
    const sampled = sampledTemplate(folder);
    if (!sampled || !tablesAreWhole(folder)) return [];
    const { template, sampler } = sampled;
    const failure = sampler.render(TWO_TURNS).failure ?? sampler.render(QUESTION, { prompt: true }).failure;
    if (failure?.kind !== 'raises') return undefinedInBranch(folder);

    const { span, message, variable = '' } = failure;
    const inSpan = namesRead(template.body).filter((use) => span && overlaps(use, span));
    const own = [variable, ...inSpan.map(({ name }) => name)].find((name) => ownVariables(sampler).has(name));
    const isUnsetToken = ROLE_VARIABLES.includes(variable);
    const { known, python } = loadsOf(folder).main;
    if (misspeltVariables(sampler).some(({ uses }) => uses[0].name === own)) return [];
    // A class that we do not know may have a default for the role.
    if (isUnsetToken && !(known && python.isModelled)) return [];

    const use = inSpan.find(({ name }) => name === (own ?? variable));
    const at = template.placeOf(use ?? span);
    if (own !== undefined)
      return [
        {
          at,
          severity: 'info',
          message: `The template needs the variable ${own}, and apply_chat_template raises without it. Pass it, or give it a default.`,
        },
      ];
    const remedy = isUnsetToken
      ? `Set ${variable} in ${folder.configName}, or take it out of the template.`
      : 'Mend this expression.';
    return [
      {
        at,
        message: `apply_chat_template raises on a plain chat: ${visible(shorten(message, 200))}. ${remedy}`,
        fixes: isUnsetToken ? removal(folder, template, variable) : [],
      },
    ];
  },
};

function undefinedInBranch(folder: Folder): Draft[] {
  const found = undefinedCall(folder);
  if (!found) return [];
  const { at, name, kind, branch } = found;
  return [
    {
      at,
      message: `The ${kind} ${name} is defined nowhere, so apply_chat_template raises on a chat with ${branch}. Define it, or mend its name.`,
    },
  ];
}

function removal(folder: Folder, template: Template, name: string): Fix[] {
  const isIt = (operand: Expression) => isName(operand) && operand.name === name;
  const splices = expressionsIn(template.body).flatMap((sum): Splice[] => {
    if (sum.kind !== 'binary' || sum.operator !== '+') return [];
    const { left, right } = sum;
    return isIt(left)
      ? [{ start: left.start, end: right.start, text: '' }]
      : isIt(right)
        ? [{ start: left.end, end: right.end, text: '' }]
        : [];
  });
  return splices.length ? [templateFix(folder, template, `Take ${name} out`, splices)] : [];
}
