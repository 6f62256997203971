const SETTINGS = {
  v4: 'TOKENIZER_LENS_PYTHON_V4',
  v5: 'TOKENIZER_LENS_PYTHON_V5',
  torch: 'TOKENIZER_LENS_PYTHON_TORCH',
  gguf: 'TOKENIZER_LENS_PYTHON_GGUF',
};

/** The interpreter that has transformers 4, transformers 5, the latter with PyTorch and PEFT, or gguf beside llama.cpp's programs. */
export function pythonFor(version) {
  const python = process.env[SETTINGS[version]];
  if (!python)
    throw new Error(`Set ${SETTINGS[version]} to a Python with the packages for it: see docs/development.md.`);
  return python;
}
