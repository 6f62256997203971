import path from 'node:path';
import { defineConfig } from 'vitest/config';

// No test uses a network, and reading these certificates is half the start of each Node that one runs.
delete process.env.NODE_EXTRA_CA_CERTS;

const { PROPERTY_RUNS = '0.2' } = process.env;

/** The source finds its children and its manual beside the built command. */
const besideBuild = {
  name: 'beside-build',
  transform: (code, file) =>
    file.includes('/server/src/host/') ? code.replaceAll('__dirname', JSON.stringify(path.resolve('dist'))) : undefined,
};

const project = (name, folders, minutes, more) => ({
  plugins: [besideBuild],
  test: {
    name,
    include: folders.map((folder) => `test/${folder}/*.test.mjs`),
    testTimeout: minutes * 60_000,
    hookTimeout: minutes * 60_000,
    ...more,
  },
});

export default defineConfig({
  test: {
    // Two editors at once would starve each other.
    fileParallelism: !process.argv.includes('editor'),
    maxWorkers: '100%',
    experimental: { fsModuleCache: true },
    globalSetup: 'test/support/scratch-setup.mjs',
    projects: [
      // Its files share their modules, and with them all that V8 has optimized.
      project('quick', ['unit', 'protocol', 'cli'], Math.max(2, 2 * PROPERTY_RUNS), {
        env: { PROPERTY_RUNS },
        isolate: false,
      }),
      project('mocked', ['mocked'], 2),
      project('limits', ['limits'], 3),
      project('electron', ['protocol'], 2, { env: { TOKENIZER_LENS_RUNTIME: 'electron' } }),
      project('editor', ['editor'], 3),
      project('conformance', ['conformance'], 30),
      project('package', ['package'], 10),
    ],
  },
});
