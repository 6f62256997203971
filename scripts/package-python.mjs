// Usage: npm run package:python. Makes the wheel for this platform, with the Node that runs this script.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { manifest, nativeFiles, thisPlatform } from './extension-files.mjs';

const PACKAGE = 'tokenizer_lens';
const PROGRAM = `${PACKAGE}/_program`;
const INFO = `${PACKAGE}-${manifest.version}.dist-info`;
const NODE = `${PROGRAM}/node${path.extname(process.execPath)}`;

function nodeLicence() {
  const places = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE', '../share/doc/nodejs/copyright'];
  const found = places.map((place) => path.join(path.dirname(process.execPath), place)).find(fs.existsSync);
  const { variables } = process.config;
  const sharesLibraries = Object.keys(variables).some(
    (name) => name.startsWith('node_shared') && String(variables[name]) === 'true',
  );
  if (!found || sharesLibraries)
    throw new Error("This Node cannot go into a wheel. Build with one of Node's own releases.");
  return found;
}

/** On Linux it names the newest glibc that either binary asks for. */
function platformTag(binaries) {
  const machine = { x64: 'x86_64', arm64: 'aarch64', arm: 'armv7l' }[process.arch];
  const glibc = () =>
    Math.max(
      ...binaries.flatMap((bytes) =>
        [...bytes.toString('latin1').matchAll(/\0GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor)),
      ),
    );
  const tags = {
    linux: () => `manylinux_2_${glibc()}_${machine}`,
    alpine: () => `musllinux_1_2_${machine}`,
    darwin: () =>
      `macosx_${parseInt(process.versions.node) < 24 ? 11 : 14}_0_${process.arch === 'x64' ? machine : 'arm64'}`,
    win32: () => (process.arch === 'x64' ? 'win_amd64' : 'win_arm64'),
  };
  const tag = tags[thisPlatform().split('-')[0]];
  if (!tag) throw new Error('The tokenizers library has no build for this platform.');
  return `py3-none-${tag()}`;
}

const filesIn = (folder, wanted) =>
  fs
    .readdirSync(folder)
    .filter((name) => wanted.test(name))
    .map((name) => `${folder}/${name}`);
const copied = [
  ...filesIn(`python/${PACKAGE}`, /\.(py|typed)$/).map((file) => [path.posix.relative('python', file), file]),
  ...[...filesIn('dist', /^(cli|server|child|library)\.js$|\.bundle\./), 'docs/rules.md'].map((file) => [
    `${PROGRAM}/${file}`,
    file,
  ]),
  ...nativeFiles().map((file) => [`${PROGRAM}/dist/${file}`, file]),
  [NODE, process.execPath],
  [`${INFO}/licenses/LICENSE`, 'LICENSE'],
  [`${INFO}/licenses/THIRD-PARTY-NOTICES.txt`, 'dist/THIRD-PARTY-NOTICES.txt'],
  [`${INFO}/licenses/tokenizers-LICENSE`, 'node_modules/tokenizers/LICENSE'],
  [`${INFO}/licenses/node-LICENSE`, nodeLicence()],
];
const files = new Map(copied.map(([name, file]) => [name, fs.readFileSync(file)]));
const tag = platformTag(
  [...files].filter(([name]) => name === NODE || name.endsWith('.node')).map(([, bytes]) => bytes),
);
const write = (name, lines) => files.set(name, Buffer.from(`${lines.join('\n')}\n`));

// Without it, Node would take the type of the modules from a package.json above the environment.
write(`${PROGRAM}/package.json`, ['{ "type": "commonjs" }']);
write(`${INFO}/METADATA`, [
  'Metadata-Version: 2.1',
  `Name: ${manifest.name}`,
  `Version: ${manifest.version}`,
  'Summary: Checks which tokens a model will really see, from its folder to the batches of its trainer.',
  `License: ${manifest.license}`,
  'Requires-Python: >=3.9',
  'Classifier: Typing :: Typed',
]);
write(`${INFO}/WHEEL`, ['Wheel-Version: 1.0', `Generator: ${manifest.name}`, 'Root-Is-Purelib: false', `Tag: ${tag}`]);
write(`${INFO}/entry_points.txt`, ['[console_scripts]', `${manifest.name} = ${PACKAGE}._command:main`]);
write(`${INFO}/RECORD`, [
  ...[...files].map(
    ([name, bytes]) => `${name},sha256=${createHash('sha256').update(bytes).digest('base64url')},${bytes.length}`,
  ),
  `${INFO}/RECORD,,`,
]);

const zip = new ZipFile();
for (const [name, bytes] of files) zip.addBuffer(bytes, name, { mode: name === NODE ? 0o100755 : 0o100644 });
zip.end();
for (const old of filesIn('.', /^tokenizer_lens-.*\.whl$/)) fs.rmSync(old);
const wheel = `${PACKAGE}-${manifest.version}-${tag}.whl`;
await pipeline(zip.outputStream, fs.createWriteStream(wheel));
console.log(`${wheel}: ${Math.round(fs.statSync(wheel).size / 1e6)} MB`);
