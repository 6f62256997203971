import { ggufFiles } from '../../analysis/exports/exports';
import { isFree } from '../../analysis/placeholders/families';
import { modelEmbedding, modelOutput, savedEmbedding } from '../../analysis/weights/embedding';
import { adapterWeights, modelWeights, shardIndexOf } from '../../analysis/weights/weight-files';
import type { Folder } from '../../folder/folder';
import type { FolderFile } from '../../formats/binary-file';
import { partsNamedLike } from '../../formats/file-kinds';
import { refusalsOf } from '../../loaders/llama-cpp/refusals';
import { loadsOf } from '../../loaders/loads';
import { isDefined, uniqueBy } from '../../text/collections';
import { place } from '../../text/span';
import { likewise, quote, visible } from '../../text/wording';
import type { Draft, Rule } from '../rule';
import { modelPlace } from '../support/reporting';

export const brokenWeights: Rule = {
  name: 'broken-weights',
  severity: 'error',
  when: 'A safetensors or GGUF file is shorter than its header says, or the header is damaged. So is a GGUF file that llama.cpp refuses for a token that stands twice, a kind of tokenizer or a pre-tokenizer that it does not know, missing merges, another count of tokens than of rows, or a missing part; an index of shards that cannot be read, or that names a file outside the folder; and a row of the embedding or the output layer that holds NaN or an infinity. Only the rows of added tokens, up to 256, and a sample of the others are read.',
  quiet: 'The file is a Git LFS pointer, or a safetensors shard is not there.',
  check: (folder) => [
    ...indexDrafts(folder),
    ...fileDrafts(folder),
    ...refusalDrafts(folder),
    ...partDrafts(folder),
    ...rowDrafts(folder),
  ],
};

function damageOf({ facts: { header, gguf, fileProblem } }: FolderFile): string | undefined {
  return fileProblem?.cause === 'html' ? 'is a saved web page' : (header ?? gguf)?.damage;
}

function fileDrafts(folder: Folder): Draft[] {
  const [first, ...others] = [...modelWeights(folder), ...adapterWeights(folder), ...ggufFiles(folder)].filter(
    damageOf,
  );
  if (!first) return [];

  const message = `${first.name} ${damageOf(first)}, so loading the model raises.${likewise(others.length, 'file')} Unless it is still being written, download or save it again.`;
  return [{ at: modelPlace(folder), message }];
}

const refusalDrafts = (folder: Folder): Draft[] =>
  uniqueBy(
    ggufFiles(folder).flatMap(({ name, facts: { gguf } }) =>
      (gguf?.tokenizer ? refusalsOf(gguf.tokenizer) : []).map((refusal) => ({ name, ...refusal })),
    ),
    ({ fact }) => fact,
  ).map(({ name, fact, remedy }) => ({
    at: modelPlace(folder),
    message: `llama.cpp refuses ${visible(name)}: it ${fact}. ${remedy}`,
  }));

function partDrafts(folder: Folder): Draft[] {
  const messages = ggufFiles(folder).flatMap(({ name, facts: { gguf: { parts = 1 } = {} } }) => {
    const names = partsNamedLike(name);
    if (parts < 2) return [];
    if (names.length !== parts)
      return `llama.cpp refuses ${visible(name)}: it is one of ${parts} parts, which llama.cpp finds by names that end as in -00001-of-${String(parts).padStart(5, '0')}.gguf. Give it its name back.`;
    const [missing, ...others] = names.filter((part) => !folder.names.includes(part));
    return missing === undefined
      ? []
      : `llama.cpp refuses this split model: ${visible(missing)} is missing.${likewise(others.length, 'part')} Put all ${parts} parts into one folder.`;
  });
  return [...new Set(messages)].map((message) => ({ at: modelPlace(folder), message }));
}

function indexDrafts(folder: Folder): Draft[] {
  const { file, shardOf, shards = [] } = shardIndexOf(folder) ?? {};
  const cause = file?.facts.fileProblem?.cause;
  if (!file || cause === 'lfs-pointer' || cause === 'unopened' || cause === 'too-large') return [];

  const outside = shards.find(({ value }) => /^([/\\]|\w:)|(^|[/\\])\.\.([/\\]|$)/.test(value));
  if (outside) {
    const message = `The shard ${quote(outside.value)} lies outside this folder, so the model does not load without a file that is no part of it. Put the shard here, and write its name alone.`;
    return [{ at: place(file.name, outside), message }];
  }

  const at = place(file.name, file.facts.syntaxProblems[0] ?? { start: 0, end: 0 });
  const message = `${file.name} ${file.facts.whole ? 'has no "weight_map"' : 'is no valid JSON'}, so loading the model raises. Download or save it again.`;
  return shardOf ? [] : [{ at, message }];
}

const MOST_ROWS_READ = 256;

function rowDrafts(folder: Folder): Draft[] {
  const tables = [savedEmbedding(folder), modelEmbedding(folder), modelOutput(folder)].filter(isDefined);
  if (tables.length === 0) return [];
  const { added } = loadsOf(folder).shown;
  const named = [...added.tokens.values()]
    .sort((a, b) => Number(isFree(folder, a.content)) - Number(isFree(folder, b.content)))
    .slice(0, MOST_ROWS_READ);
  return tables
    .flatMap((table): Draft[] => {
      const ids = new Set([...named.flatMap(({ id }) => id ?? []), ...table.sample]);
      const [id, ...more] = [...ids].filter((other) => table.isBroken(other));
      if (id === undefined) return [];
      const content = added.contentOf(id);
      const message = `Row ${id} of ${table.module}${content === undefined ? '' : `, the row of ${quote(content)},`} holds NaN or an infinity in ${table.file.name}, and that spreads to the model's output.${likewise(more.length, 'row')} Go back to a checkpoint from before the loss became NaN, or merge again in bfloat16 or float32.`;
      return [{ at: modelPlace(folder), message }];
    })
    .slice(0, 1);
}
