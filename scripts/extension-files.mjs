// The files of the extension for one platform, as they are packed.
import fs from 'node:fs';
import path from 'node:path';

export const NATIVE_LIBRARIES = {
  'linux-x64': 'linux-x64-gnu',
  'linux-arm64': 'linux-arm64-gnu',
  'linux-armhf': 'linux-arm-gnueabihf',
  'alpine-x64': 'linux-x64-musl',
  'alpine-arm64': 'linux-arm64-musl',
  'darwin-x64': 'darwin-x64',
  'darwin-arm64': 'darwin-arm64',
  'win32-x64': 'win32-x64-msvc',
  'win32-arm64': 'win32-arm64-msvc',
  // For any other platform: everything but encoding.
  universal: undefined,
};

export const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));

export function thisPlatform() {
  const isAlpine = process.platform === 'linux' && !process.report.getReport().header.glibcVersionRuntime;
  const target = `${isAlpine ? 'alpine' : process.platform}-${process.arch === 'arm' ? 'armhf' : process.arch}`;
  return target in NATIVE_LIBRARIES ? target : 'universal';
}

export function nativeFiles(target = thisPlatform()) {
  const library = NATIVE_LIBRARIES[target];
  const names = library ? ['package.json', 'index.js', 'LICENSE', `tokenizers.${library}.node`] : [];
  return names.map((name) => `node_modules/tokenizers/${name}`);
}

export function stageExtension(stage, target = thisPlatform()) {
  // The editor has a runtime of its own, which would not take our bytecode.
  const filter = (file) => !/^dist.*\.bin$/.test(file);
  const copy = (from, to = from) => fs.cpSync(from, path.join(stage, to), { recursive: true, filter });
  for (const name of [
    'dist',
    'docs',
    'examples',
    'schemas',
    'syntaxes',
    'media/icon.png',
    'media/file-icon.svg',
    'LICENSE',
  ])
    copy(name);
  copy('media/listing.md', 'README.md');
  for (const file of nativeFiles(target)) copy(file, `dist/${file}`);
  const forNpmOnly = { bin: undefined, scripts: undefined, dependencies: undefined, devDependencies: undefined };
  fs.writeFileSync(
    path.join(stage, 'package.json'),
    JSON.stringify({ ...manifest, ...forNpmOnly, files: ['**'] }, null, 2),
  );
  return stage;
}
