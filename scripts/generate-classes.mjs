// Usage: npm run generate:classes [-- classes|pipelines|models]. Regenerates the data on transformers from its installed versions.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { pythonFor } from './pythons.mjs';

const fileOf = (name) => `server/src/loaders/${name === 'models' ? name : 'transformers'}/${name}.json`;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tokenizer-lens-'));

async function probe(name, python, args = []) {
  const output = path.join(scratch, python);
  await promisify(execFile)(pythonFor(python), ['-B', `scripts/probe_${name}.py`, output, ...args], {
    maxBuffer: 2 ** 28,
  });
  return JSON.parse(fs.readFileSync(output, 'utf8'));
}

/** One class or model type a line, so that a regeneration reads well as a diff. */
function format(value, levels, indent = '') {
  if (levels === 0 || typeof value !== 'object' || Array.isArray(value)) return JSON.stringify(value);
  const lines = Object.entries(value).map(
    ([key, item]) => `${indent}  "${key}": ${format(item, levels - 1, `${indent}  `)}`,
  );
  return `{\n${lines.join(',\n')}\n${indent}}`;
}

const write = (name, data, levels) => fs.writeFileSync(fileOf(name), `${format(data, levels)}\n`);

/** Many classes build alike, so each value is stored once and named by its number. */
function pooled(versions) {
  const numbers = new Map();
  const numberOf = (value) => {
    const key = JSON.stringify(value);
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return numbers.get(key);
  };
  const mapValues = (object, change) =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
  const source = ({ parts, ...facts }) =>
    numberOf({
      parts: mapValues(parts, ({ by, then }) => numberOf({ by, then: mapValues(then, numberOf) })),
      ...facts,
    });
  const classes = mapValues(versions, (all) =>
    mapValues(all, (facts) => ({ ...facts, sources: mapValues(facts.sources, source) })),
  );
  return { ...classes, pool: Object.fromEntries([...numbers].map(([key, number]) => [number, JSON.parse(key)])) };
}

const GENERATORS = {
  async classes() {
    const v4 = await probe('classes', 'v4');
    write('classes', { v4, v5: await probe('classes', 'v5', Object.keys(v4.classes)) }, 3);
  },
  async pipelines() {
    const names = Object.keys(JSON.parse(fs.readFileSync(fileOf('classes'), 'utf8')).v4.classes);
    const [v4, v5] = await Promise.all(['v4', 'v5'].map((version) => probe('pipelines', version, names)));
    write('pipelines', pooled({ v4, v5 }), 2);
  },
  models: async () => write('models', await probe('models', 'torch'), 2),
};

for (const name of process.argv[2] ? process.argv.slice(2) : Object.keys(GENERATORS)) await GENERATORS[name]();
fs.rmSync(scratch, { recursive: true });
