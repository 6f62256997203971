// Loaded into code-server's processes. The extension host then forks servers on Electron, as desktop VS Code's does.
if (process.argv.includes('--type=extensionHost')) process.execPath = process.env.TOKENIZER_LENS_ELECTRON;
