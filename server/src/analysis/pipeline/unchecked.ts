import type { Folder } from '../../folder/folder';
import { loadsOf } from '../../loaders/loads';
import { nameTargets } from '../../loaders/targets';
import { sampledTemplate } from '../chat/sampler';
import { TWO_TURNS } from '../chat/samples';
import { tryPipeline } from './refusals';

/** Something that "No findings" does not cover in a folder. It is no finding. */
export interface Unchecked {
  what: string;
  why: string;
}

/** It probes. */
export function uncheckedIn(folder: Folder): Unchecked[] {
  const { main, known, targeted } = loadsOf(folder);
  const unreadable = [...folder.documents, ...main.vocabularyFiles.map((name) => folder.file(name)!)].find(
    ({ facts }) => !facts.whole,
  );
  const whyUnknown = !main.isModelled
    ? 'its tokenizer is Python code that we do not model'
    : unreadable
      ? `${unreadable.name} cannot be read`
      : 'there is no vocabulary file that its class reads as it stands';
  const unknown = targeted.filter((load) => !load.known).map(({ target }) => target);
  const failure = sampledTemplate(folder)?.sampler.render(TWO_TURNS).failure;
  const trial = tryPipeline(folder);
  const entries: (Unchecked | false | undefined)[] = [
    unknown.length > 0 && { what: known ? `the IDs in ${nameTargets(unknown)}` : 'the IDs that load', why: whyUnknown },
    trial && 'error' in trial && trial.when === 'starting' && { what: 'the steps of tokenizer.json', why: trial.error },
    failure &&
      failure.kind !== 'raises' && {
        what: 'what the template prints',
        why: failure.kind === 'refuses' ? 'it refuses a plain chat' : failure.message,
      },
    !folder.nameOf('modelConfig') && { what: "the model's IDs and rows", why: 'there is no config.json' },
  ];
  return entries.filter((entry) => entry !== false && entry !== undefined);
}

export const describeUnchecked = ({ what, why }: Unchecked): string => `${what}, as ${why}`;
