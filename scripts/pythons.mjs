const SETTINGS = {
  v4: 'TOKENIZER_LENS_PYTHON_V4',
  v5: 'TOKENIZER_LENS_PYTHON_V5',
  torch: 'TOKENIZER_LENS_PYTHON_TORCH',
};

/** The interpreter that has transformers 4, transformers 5, or the latter with PyTorch and PEFT. */
export function pythonFor(version) {
  const python = process.env[SETTINGS[version]];
  if (!python)
    throw new Error(`Set ${SETTINGS[version]} to a Python with the packages for it: see docs/development.md.`);
  return python;
}
