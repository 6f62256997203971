import { Folder } from '../../folder/folder';
import type { Rendering } from '../../syntax/jinja/runtime/render';
import { expressionsIn, isName, namesSetBy, statementsIn } from '../../syntax/jinja/walk';
import type { Place } from '../../text/span';
import { withCall } from './abilities';
import { type Sampled, sampledTemplate, Sampler } from './sampler';
import { QUESTION, reasonedTurns, REASONING_FORMS } from './samples';

export interface UndefinedCall {
  at: Place;
  name: string;
  kind: 'macro' | 'filter';
  branch: 'tools' | 'reasoning';
}

/** A macro or filter that is defined nowhere, and that only a chat with tools or reasoning reaches. */
export function undefinedCall(folder: Folder): UndefinedCall | undefined {
  return (
    inBranch(sampledTemplate(folder, true), 'tools', (sampler) => [
      sampler.render(QUESTION, { tools: true }),
      withCall(sampler),
    ]) ??
    inBranch(sampledTemplate(folder), 'reasoning', (sampler) =>
      REASONING_FORMS.map((form) => sampler.render(reasonedTurns(form))),
    )
  );
}

function inBranch(
  sampled: Sampled | undefined,
  branch: UndefinedCall['branch'],
  render: (sampler: Sampler) => Rendering[],
): UndefinedCall | undefined {
  if (!sampled) return undefined;
  const { template, sampler } = sampled;
  return render(sampler).flatMap(({ failure }): UndefinedCall[] => {
    if (failure?.kind !== 'raises') return [];
    const filter = /^No filter named '(\w+)'/.exec(failure.message)?.[1];
    if (filter) return [{ at: template.placeOf(failure.span), name: filter, kind: 'filter', branch }];

    const name = failure.variable ?? '';
    const call = expressionsIn(template.body).find(
      (one) => one.kind === 'call' && isName(one.callee) && one.callee.name === name,
    );
    const isDefinedSomewhere = statementsIn(template.body).some((statement) => namesSetBy(statement).includes(name));
    return call && !isDefinedSomewhere ? [{ at: template.placeOf(call), name, kind: 'macro', branch }] : [];
  })[0];
}
