import { sampledTemplate } from '../analysis/chat/sampler';
import { TWO_TURNS } from '../analysis/chat/samples';
import { ggufFiles, loneGguf } from '../analysis/exports/exports';
import { vocabularyFileOf } from '../analysis/tokens/ids';
import { baseName } from '../analysis/weights/adapter';
import { embeddingOf, modelOf, tokenizerOf } from '../analysis/weights/embedding';
import { adapterWeights, hasWeights, modelWeights, shardIndexOf } from '../analysis/weights/weight-files';
import type { Folder } from '../folder/folder';
import type { FolderFile } from '../formats/binary-file';
import { isReadInFull } from '../formats/facts';
import { FILE, formatOf } from '../formats/file-kinds';
import type { LibraryLoad } from '../loaders/library-load';
import { loadsOf } from '../loaders/loads';
import { nameTargets } from '../loaders/targets';
import { isDefined } from '../text/collections';
import { quote } from '../text/wording';

/** Something that "No findings" does not cover in a folder. It is no finding. */
export interface Unchecked {
  what: string;
  why: string;
  /** The file that is there and could not be checked. None where one is missing. */
  file?: string;
}

const unreadableAmong = (folder: Folder, names: readonly string[]): FolderFile | undefined =>
  names.flatMap((name) => folder.file(name) ?? []).find(({ facts }) => !isReadInFull(facts));

/** A file that may list tokens which we cannot see. */
export const unreadableTokenFile = (folder: Folder): FolderFile | undefined =>
  unreadableAmong(folder, [
    ...folder.documents.filter(({ kind }) => formatOf(kind)?.marksFolder ?? !kind).map(({ name }) => name),
    ...loadsOf(folder).shown.vocabularyFiles,
  ]);

/** Why a target's IDs are unknown, as the end of a sentence. */
export function whyUnknown(folder: Folder, { python, files }: LibraryLoad): Omit<Unchecked, 'what'> {
  const unreadable = unreadableAmong(folder, files)?.name;
  if (python?.isModelled === false)
    return { why: 'its tokenizer is Python code that we do not model', file: folder.configName };
  if (unreadable) return { why: `${unreadable} cannot be read`, file: unreadable };
  if (python?.rebuild)
    return {
      why: 'its class builds another type of model than tokenizer.json holds',
      file: folder.nameOf('tokenizer'),
    };
  const file = vocabularyFileOf(folder);
  if (!file) return { why: `the folder has no ${FILE.tokenizer}` };
  return {
    why: `we cannot tell what its class makes of ${file}${file === FILE.tokenizer ? '' : `, and there is no ${FILE.tokenizer}`}`,
    file,
  };
}

export function uncheckedIds(folder: Folder): Unchecked | undefined {
  const tokenizer = tokenizerOf(folder);
  const { known, targeted } = loadsOf(tokenizer);
  const unknown = targeted.filter((load) => !load.known);
  const what = known ? `the IDs in ${nameTargets(unknown.map(({ target }) => target))}` : 'which IDs really load';
  return unknown[0] && { what, ...whyUnknown(tokenizer, unknown[0]) };
}

export function uncheckedSteps(folder: Folder): Unchecked | undefined {
  const why = folder.host.trouble();
  const file = folder.nameOf('tokenizer') ?? folder.configName;
  return why === undefined ? undefined : { what: `the steps of ${file}`, why, file };
}

export function uncheckedTemplate(folder: Folder): Unchecked | undefined {
  const sampled = sampledTemplate(folder);
  const failure = sampled?.sampler.render(TWO_TURNS).failure;
  if (!sampled || !failure || failure.kind === 'raises') return undefined;
  const why = failure.kind === 'refuses' ? 'it refuses a plain chat' : failure.message;
  return {
    what: 'what the template prints',
    why,
    file: 'file' in folder.subject ? folder.subject.file : sampled.template.at.file,
  };
}

/** Why a file of weights shows no tensors, or no rows. A damaged one is a finding. */
function whyUnread({ name, failure, facts }: FolderFile): string | undefined {
  const { fileProblem, header, gguf } = facts;
  const reason = fileProblem?.cause === 'unopened' ? fileProblem.reason : failure;
  if (reason !== undefined) return `${name} cannot be read: ${reason}`;
  const isPointer = fileProblem
    ? fileProblem.cause === 'lfs-pointer'
    : /\.(safetensors|gguf)$/.test(name) && !header && !gguf;
  return isPointer ? `${name} is only a pointer to a file that was not downloaded` : undefined;
}

const firstUnread = (what: string, files: FolderFile[]): Unchecked | undefined =>
  files.flatMap((file) => {
    const why = whyUnread(file);
    return why === undefined ? [] : [{ what, why, file: file.name }];
  })[0];

export function uncheckedAdapter(folder: Folder): Unchecked | undefined {
  const what = "the adapter's weights";
  const files = adapterWeights(folder);
  const pickled = files.length === 0 && folder.names.find((name) => name === 'adapter_model.bin');
  return pickled ? { what, why: 'pickled weights are never opened', file: pickled } : firstUnread(what, files);
}

export function uncheckedRows(folder: Folder): Unchecked | undefined {
  const what = 'whether the embedding rows were trained';
  const model = modelOf(folder);
  const table = embeddingOf(folder);
  const canJudge = table?.canJudge;
  const files = model ? [shardIndexOf(model)?.file, ...modelWeights(model)].filter(isDefined) : [];
  const unread = firstUnread(what, files);
  if (unread) return table ? { ...unread, what: 'a part of the weights' } : unread;
  if (table) {
    const why = 'the embedding is quantized, or its ordinary rows look untrained too';
    return canJudge ? undefined : { what, why, file: table.file.name };
  }
  if (!model) return { what, why: `the adapter's base, ${quote(baseName(folder) ?? '')}, is not on this disk` };
  if (!model.nameOf('modelConfig'))
    return { what: 'whether the tokens fit the model', why: 'the folder has no config.json' };
  if (!hasWeights(model)) return { what, why: 'there are no weights' };
  const file = model.nameOf('weights');
  return file
    ? { what, why: 'no safetensors file here shows the embedding', file }
    : { what, why: 'pickled weights are never opened', file: model.nameOf('pickledWeights') };
}

export function uncheckedExport(folder: Folder): Unchecked | undefined {
  const why = loadsOf(folder).conversion?.unknown;
  return why === undefined ? undefined : { what: 'the export to llama.cpp', why };
}

/** Beside a model, a projector or a later part of a split file is as it should be. */
export function uncheckedGguf(folder: Folder): Unchecked | undefined {
  const what = 'the tokenizer in the GGUF file';
  const reasons = ggufFiles(folder).flatMap((file) => {
    const {
      name,
      facts: { gguf },
    } = file;
    const isBare = file === loneGguf(folder) && gguf && !gguf.tokenizer && !gguf.damage;
    const fact = gguf?.unread ?? (isBare ? 'holds none. Of a split model, take the first part' : undefined);
    const why = fact ? `${name} ${fact}` : whyUnread(file);
    return why === undefined ? [] : [{ what, why, file: name }];
  });
  return reasons[0];
}

export const describeUnchecked = ({ what, why }: Unchecked): string => `${what}, as ${why}`;
