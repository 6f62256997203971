// Our reading of GGUF against the gguf package, our stop tokens against llama.cpp, and our export rules against its converter.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { pythonFor } from '../../scripts/pythons.mjs';
import { exportsOf } from '../../server/src/analysis/exports/exports';
import { RULE_GROUPS } from '../../server/src/rules';
import { runJson } from '../support/cli.mjs';
import { scratchFolder, writeFolder } from '../support/fixtures.mjs';
import { GGUF, ggufHeader, LLAMA_PIECES, LLAMA_TYPES, piecesChat } from '../support/gguf.mjs';
import { fixed, folderOf } from '../support/harness.mjs';
import { WITH_LIBRARY } from '../support/library.mjs';
import { RULE_CASES } from '../support/rule-cases.mjs';

const inEnvironment = (name) => path.join(path.dirname(pythonFor('gguf')), name);

const WRITE = `
import sys, gguf, numpy
writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_custom_alignment(64)
writer.add_tokenizer_model("llama")
writer.add_token_list(["<unk>", "你好", "<|done|>"])
writer.add_token_types([2, 1, 3])
writer.add_eos_token_id(2)
writer.add_tensor("a", gguf.quantize(numpy.ones((64, 64), "f"), gguf.GGMLQuantizationType.Q8_0), raw_dtype=gguf.GGMLQuantizationType.Q8_0)
writer.write_header_to_file(); writer.write_kv_data_to_file(); writer.write_tensors_to_file(); writer.close()`;

test('a file that the gguf package wrote is read, and missed to the byte', () => {
  const file = path.join(scratchFolder(), GGUF);
  execFileSync(pythonFor('gguf'), ['-c', WRITE, file]);
  expect(runJson(['check', file]).findings).toEqual([]);
  expect(runJson(['tokens', file, '2']).tokens[0]).toMatchObject({
    content: '<|done|>',
    special: true,
    roles: ['eos'],
  });
  fs.truncateSync(file, fs.statSync(file).size - 1);
  expect(runJson(['check', file]).findings).toMatchObject([{ rule: 'broken-weights' }]);
});

test.each([
  [['<|done|>', '<|im_end|>', '<end_of_turn>', '<|fim_pad|>']],
  [['<|done|>', '<|end|>', '<|return|>', '<|call|>']],
  [['<|done|>', '<|end|>', '<|tool_response>']],
])('llama.cpp stops on the tokens that we say, among %j', (markers) => {
  const tokens = [...LLAMA_PIECES, ...markers];
  const bytes = ggufHeader({
    'general.architecture': 'llama',
    'tokenizer.ggml.model': 'llama',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': Int32Array.from(
      tokens,
      (_, id) => LLAMA_TYPES[id] ?? (id < LLAMA_PIECES.length ? 1 : 3),
    ),
    'tokenizer.ggml.eos_token_id': LLAMA_PIECES.length,
  });
  const file = path.join(writeFolder({ [GGUF]: bytes }), GGUF);
  const { stderr } = spawnSync(inEnvironment('llama-tokenize'), ['-m', file, '-p', 'a'], { encoding: 'utf8' });
  const real = [...stderr.matchAll(/EOG token += (\d+)/g)].map(([, id]) => Number(id));
  expect(new Set(exportsOf(folderOf({ ...piecesChat(), [GGUF]: bytes })).at(-1).stopIds)).toEqual(new Set(real));
});

const checkout = process.env.TOKENIZER_LENS_LLAMA_CPP;

describe.skipIf(!checkout)('the converter', () => {
  const casesOf = (kind) =>
    RULE_GROUPS.Exports.flatMap(({ name: rule }) =>
      RULE_CASES[rule][kind].filter(({ files }) => !(GGUF in files)).map((one) => ({ rule, ...one })),
    );

  /** The findings once the real export lies in the folder; or what the converter raised. */
  function exported(files) {
    const folder = writeFolder(files);
    const args = [
      '-B',
      path.join(checkout, 'convert_hf_to_gguf.py'),
      folder,
      '--vocab-only',
      '--outtype',
      'f16',
      '--outfile',
      path.join(folder, GGUF),
    ];
    const { status, stderr } = spawnSync(pythonFor('torch'), args, { encoding: 'utf8' });
    if (status !== 0) return stderr.trim().split('\n').at(-1);
    return runJson(['check', folder]).findings.filter(({ rule }) => rule.startsWith('export-'));
  }

  test.each(casesOf('faults'))('$rule: $name', ({ rule, files, targets, fix }) => {
    const message = expect.stringContaining(`The same holds for ${GGUF}.`);
    expect(exported(files)).toEqual(
      rule === 'export-fails'
        ? expect.stringMatching(/tokenizer\.model$|was not recognized|^IndexError|^KeyError|is not supported/)
        : [expect.objectContaining({ rule, message })],
    );
    if (!fix) return;
    const after = fixed(folderOf(files, { targets }, WITH_LIBRARY), fix);
    expect(
      exported({
        ...files,
        ...Object.fromEntries(after.editedNames.map((name) => [name, after.textOf(name).toString()])),
      }),
    ).toEqual([]);
  });

  test.each(casesOf('quiet').filter(({ rule }) => rule !== 'export-fails'))('$rule: $name', ({ files }) =>
    expect(exported(files)).toEqual([]),
  );
});
