// Opens examples/ in VS Code with the extension loaded, or, with no VS Code, prints its findings.
import { spawnSync } from 'node:child_process';
import path from 'node:path';

// On Windows `code` is a batch file, which only a shell runs.
const shell = process.platform === 'win32';
const code = (args, stdio) => spawnSync('code', shell ? args.map((arg) => `"${arg}"`) : args, { shell, stdio });

if (code(['--version'], 'ignore').status === 0) {
  const files = ['examples', 'examples/deleted-placeholder/tokenizer_config.json'].map((name) => path.resolve(name));
  process.exitCode = code([`--extensionDevelopmentPath=${path.resolve()}`, ...files], 'inherit').status;
} else {
  spawnSync(process.execPath, ['dist/cli.js', 'check', 'examples'], { stdio: 'inherit' });
  console.log(`
VS Code's "code" command is not on the PATH, so these are the findings for examples/.
To see them in the editor, run "npm run package", then in VS Code run
"Extensions: Install from VSIX…" and choose the .vsix file in this folder.`);
}
