/** The program that a variable names. A test that needs one fails without it, and is never skipped. */
export function program(name) {
  const variable = `TOKENIZER_LENS_${name}`;
  if (!process.env[variable]) throw new Error(`Set ${variable}: docs/development.md says to what.`);
  return process.env[variable];
}

/** What runs our command in this run of the tests: Node, or Electron as desktop VS Code runs it. */
export const runtime = () =>
  process.env.TOKENIZER_LENS_RUNTIME === 'electron'
    ? { command: program('ELECTRON'), env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } }
    : { command: process.execPath, env: process.env };
