import { Folder, type Surroundings } from '../../folder/folder';
import type { FolderFile } from '../../formats/binary-file';
import { FILE, fileOfTemplate } from '../../formats/file-kinds';
import type { GgufTokenizer } from '../../formats/gguf';
import { ROLES, withDefaults } from '../../formats/mention';
import { TextFile } from '../../formats/text-file';
import { memoize } from '../../text/keeping';
import { TextBuffer } from '../../text/text-buffer';
import { GENERIC_CLASS } from '../transformers/class-choice';
import { transformers5 } from '../transformers/versions';
import { exportInFile } from './runtime';

// A GGUF file as a folder, so that all that looks at tokens and templates works on it.

function filesOf(tokenizer: GgufTokenizer): Record<string, string> {
  const { vocabulary, templates, model } = tokenizer;
  const exported = exportInFile(tokenizer);
  const { kindOf, stopIds: stops } = exported;
  // Byte-level BPE falls back on a comma, which is better left a plain token.
  const { roleIds } = model === 'gpt2' ? tokenizer : exported;
  const texts = vocabulary.entries.pool.texts();
  const contents = Array.from(
    { length: vocabulary.entries.count },
    (_, id) => texts[vocabulary.entries.first(id)] ?? vocabulary.contentAt(id),
  );
  const added = contents.flatMap((content, id) =>
    kindOf(id) === 'plain'
      ? []
      : { id, content, ...withDefaults({ special: kindOf(id) === 'control', normalized: false }) },
  );
  const vocab = contents.map((content, id) => `${JSON.stringify(content)}:${id}`).join();
  const step = JSON.stringify(
    model === 'gpt2' ? { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false } : null,
  );
  const roles = [...roleIds]
    .filter(([role]) => ROLES.some((usual) => usual === role))
    .map(([role, id]) => [`${role}_token`, contents[id]]);
  return {
    [FILE.tokenizer]: `{"added_tokens":${JSON.stringify(added)},"pre_tokenizer":${step},"decoder":${step},"model":{"type":"WordLevel","unk_token":"","vocab":{${vocab}}}}`,
    [FILE.tokenizerConfig]: JSON.stringify({ tokenizer_class: GENERIC_CLASS, ...Object.fromEntries(roles) }),
    [FILE.generationConfig]: JSON.stringify({ eos_token_id: stops }),
    ...Object.fromEntries(templates.map(({ name, source }) => [fileOfTemplate(name), source])),
  };
}

const textFilesOf = memoize(({ facts }: FolderFile) => {
  const texts = facts.gguf?.tokenizer ? Object.entries(filesOf(facts.gguf.tokenizer)) : [];
  return new Map(texts.map(([name, text]) => [name, new TextFile(name, TextBuffer.from(text))]));
});

export function unpacked(
  gguf: FolderFile,
  otherParts: FolderFile[],
  { configuration, probes, audience }: Surroundings,
): Folder {
  const files = new Map<string, FolderFile>([
    [gguf.name, gguf],
    ...otherParts.map((part) => [part.name, part] as const),
    ...textFilesOf(gguf),
  ]);
  const surroundings: Surroundings = {
    configuration: { ...configuration, targets: [transformers5.name] },
    probes,
    audience,
    subject: { kind: 'gguf', file: gguf.name },
  };
  return new Folder([...files.keys()], (name) => files.get(name), surroundings);
}
