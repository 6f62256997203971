import type { Folder } from '../../folder/folder';
import type { Load } from '../../loaders/load';
import { loadsOf } from '../../loaders/loads';
import { nameTargets } from '../../loaders/targets';
import { quote } from '../../text/wording';
import { sampledTemplate } from '../chat/sampler';
import { TWO_TURNS } from '../chat/samples';
import { baseName } from '../weights/adapter';
import { embeddingOf, modelOf } from '../weights/embedding';
import { hasWeights } from '../weights/weight-files';
import { tryPipeline } from './refusals';

/** Something that "No findings" does not cover in a folder. It is no finding. */
export interface Unchecked {
  what: string;
  why: string;
}

/** It probes. */
export function uncheckedIn(folder: Folder): Unchecked[] {
  const { known, targeted } = loadsOf(folder);
  const unknown = targeted.filter((load) => !load.known);
  const failure = sampledTemplate(folder)?.sampler.render(TWO_TURNS).failure;
  const trial = tryPipeline(folder);
  const entries: (Unchecked | false | undefined)[] = [
    unknown.length > 0 && {
      what: known ? `the IDs in ${nameTargets(unknown.map(({ target }) => target))}` : 'the IDs that load',
      why: whyUnknown(folder, unknown[0]!),
    },
    trial && 'error' in trial && trial.when === 'starting' && { what: 'the steps of tokenizer.json', why: trial.error },
    failure &&
      failure.kind !== 'raises' && {
        what: 'what the template prints',
        why: failure.kind === 'refuses' ? 'it refuses a plain chat' : failure.message,
      },
    uncheckedRows(folder),
  ];
  return entries.filter((entry) => entry !== false && entry !== undefined);
}

/** Why a target's IDs are unknown, as the end of a sentence. */
export function whyUnknown(folder: Folder, { isModelled, files, pipeline }: Load): string {
  const unreadable = files.find((name) => {
    const { whole, table } = folder.file(name)!.facts;
    return !whole || table?.complete === false;
  });
  if (!isModelled) return 'its tokenizer is Python code that we do not model';
  if (!unreadable && pipeline.rebuild) return 'its class builds another type of model than tokenizer.json holds';
  return unreadable ? `${unreadable} cannot be read` : 'there is no vocabulary file that its class reads as it stands';
}

function uncheckedRows(folder: Folder): Unchecked | undefined {
  const [model, table] = [modelOf(folder), embeddingOf(folder)];
  const what = 'whether the rows were trained';
  if (table)
    return table.canJudge
      ? undefined
      : { what, why: 'the embedding is quantized, or its ordinary rows look untrained too' };
  if (!model) return { what, why: `the adapter's base, ${quote(baseName(folder) ?? '')}, is not on this disk` };
  if (!model.nameOf('modelConfig')) return { what: "the model's IDs and rows", why: 'there is no config.json' };
  if (!hasWeights(model)) return { what, why: 'there are no weights' };
  return {
    what,
    why: model.nameOf('weights') ? 'no safetensors file here shows the embedding' : 'pickled weights are never opened',
  };
}

export const describeUnchecked = ({ what, why }: Unchecked): string => `${what}, as ${why}`;
