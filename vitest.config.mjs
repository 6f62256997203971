import { defineConfig } from 'vitest/config';

const project = (name, folders, minutes, env) => ({
  test: {
    name,
    env,
    include: folders.map((folder) => `test/${folder}/*.test.mjs`),
    testTimeout: minutes * 60_000,
    hookTimeout: minutes * 60_000,
  },
});

export default defineConfig({
  test: {
    // Two editors at once would starve each other.
    fileParallelism: !process.argv.includes('editor'),
    maxWorkers: '100%',
    globalSetup: 'test/support/scratch-setup.mjs',
    projects: [
      project('quick', ['unit', 'protocol', 'cli'], 2 * Number(process.env.PROPERTY_RUNS ?? 1)),
      project('electron', ['protocol'], 2, { TOKENIZER_LENS_RUNTIME: 'electron' }),
      project('editor', ['editor'], 3),
      project('conformance', ['conformance'], 30),
      project('package', ['package'], 10),
    ],
  },
});
