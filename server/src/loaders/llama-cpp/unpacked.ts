import { Folder, type Surroundings } from '../../folder/folder';
import type { FolderFile } from '../../formats/binary-file';
import { FILE, fileOfTemplate } from '../../formats/file-kinds';
import type { GgufTokenizer } from '../../formats/gguf';
import { ROLES, withDefaults } from '../../formats/mention';
import { TextFile } from '../../formats/text-file';
import { itemAt, memoize, valueAt } from '../../text/collections';
import { TextBuffer } from '../../text/text-buffer';
import { GENERIC_CLASS } from '../transformers/class-choice';
import { transformers5 } from '../transformers/versions';
import { exportInFile } from './runtime';

// A GGUF file as a folder, so that all that looks at tokens and templates works on it.

function filesOf(tokenizer: GgufTokenizer): Record<string, string> {
  const { vocabulary, roleIds, templates, model } = tokenizer;
  const { kindOf, stopIds: stops } = exportInFile(tokenizer);
  const texts = vocabulary.rows.pool.texts();
  const contents = Array.from({ length: vocabulary.rows.count }, (_, id) => itemAt(texts, vocabulary.rows.first(id)));
  const added = contents.flatMap((content, id) =>
    kindOf(id) === 'plain'
      ? []
      : { id, content, ...withDefaults({ special: kindOf(id) === 'control', normalized: false }) },
  );
  const vocab = contents.map((content, id) => `${JSON.stringify(content)}:${id}`).join();
  const decoder = model === 'gpt2' ? { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false } : null;
  const roles = ROLES.filter((role) => roleIds.has(role)).map((role) => [
    `${role}_token`,
    contents[valueAt(roleIds, role)],
  ]);
  return {
    [FILE.tokenizer]: `{"added_tokens":${JSON.stringify(added)},"decoder":${JSON.stringify(decoder)},"model":{"type":"WordLevel","unk_token":"","vocab":{${vocab}}}}`,
    [FILE.tokenizerConfig]: JSON.stringify({ tokenizer_class: GENERIC_CLASS, ...Object.fromEntries(roles) }),
    [FILE.generationConfig]: JSON.stringify({ eos_token_id: stops }),
    ...Object.fromEntries(templates.map(({ name, source }) => [fileOfTemplate(name), source])),
  };
}

const textFilesOf = memoize(({ facts }: FolderFile) => {
  const texts = facts.gguf?.tokenizer ? Object.entries(filesOf(facts.gguf.tokenizer)) : [];
  return new Map(texts.map(([name, text]) => [name, new TextFile(name, TextBuffer.from(text))]));
});

export function unpacked(gguf: FolderFile, { configuration, probes }: Surroundings): Folder {
  const files = textFilesOf(gguf);
  const surroundings = {
    configuration: { ...configuration, targets: [transformers5.name] },
    probes,
    packedIn: gguf.name,
  };
  return new Folder([gguf.name, ...files.keys()], (name) => files.get(name) ?? gguf, surroundings);
}
