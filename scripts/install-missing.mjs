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

if (!Object.entries(packages).every(isInstalled))
  execSync('npm ci --include=dev --no-audit --no-fund --loglevel=error', { stdio: 'inherit' });
