import { defineConfig } from 'vitest/config';

const project = (name, folders, minutes, options) => ({
  test: {
    name,
    include: folders.map((folder) => `test/${folder}/*.test.mjs`),
    testTimeout: minutes * 60_000,
    hookTimeout: minutes * 60_000,
    ...options,
  },
});

export default defineConfig({
  test: {
    globalSetup: 'test/support/scratch-setup.mjs',
    projects: [
      project('quick', ['unit', 'protocol', 'cli'], 2 * Number(process.env.PROPERTY_RUNS ?? 1)),
      // A keystroke can reach the workbench while it is still busy with the last one.
      project('editor', ['editor'], 3, { retry: 2 }),
      project('conformance', ['conformance'], 30),
      project('package', ['package'], 10),
    ],
  },
});
