// Installs the locked dependencies, unless they are there already.
import { execSync } from 'node:child_process';
import fs from 'node:fs';

const { packages } = JSON.parse(fs.readFileSync('package-lock.json', 'utf8'));

function isInstalled([folder, { version, optional }]) {
  const manifest = `${folder}/package.json`;
  return (
    folder === '' ||
    optional ||
    (fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, 'utf8')).version === version)
  );
}

// During a global install from a git URL, npm passes that setting down to us.
const here = '--global=false --location=project --prefix . --include=dev';
if (!Object.entries(packages).every(isInstalled))
  execSync(`npm ci ${here} --ignore-scripts --no-audit --no-fund --loglevel=error`, { stdio: 'inherit' });
