const SETTINGS = { v4: 'TOKENIZER_LENS_PYTHON_V4', v5: 'TOKENIZER_LENS_PYTHON_V5' };

/** The interpreter that has transformers 4 or 5 installed. */
export function pythonFor(version) {
  const python = process.env[SETTINGS[version]];
  if (!python)
    throw new Error(`Set ${SETTINGS[version]} to a Python with transformers ${version[1]}: see docs/development.md.`);
  return python;
}
