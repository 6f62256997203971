import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { scratchFolder, TOKENIZER, writeFolder } from '../support/fixtures.mjs';
import { User } from './user.mjs';
import { packedExtension, startWorkbench } from './workbench.mjs';

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });

/** One editor with the packed extension, for all tests of a file. A test that fails leaves a screenshot. */
export function useEditor(started, options) {
  let workbench;
  beforeAll(async () => {
    workbench = await startWorkbench({ vsix: packedExtension(), ...options });
    await started(workbench, new User(workbench.page));
  });
  afterAll(() => workbench?.stop());
  afterEach(async ({ task }) => {
    if (task.result.state === 'fail')
      await workbench.page.screenshot({ path: `test-results/${task.name.replace(/\W+/g, '-')}.png` });
  });
}

/** A workspace with a model in `my-model`. In a new window, the extension's commands and editors come a moment late. */
export async function openProject(workbench, user, files, modelFiles) {
  const root = writeFolder(files, scratchFolder('project'));
  const model = writeFolder(modelFiles, path.join(root, 'my-model'));
  await workbench.open({ folder: root });
  await user.openFile(path.join(model, TOKENIZER));
  await user.statusItem().waitFor();
  return root;
}

/** A workspace of its own, with one file open. */
export async function openModel(workbench, user, files, file) {
  const folder = writeFolder(files);
  await workbench.open({ folder });
  await user.openFile(path.join(folder, file));
  await user.statusItem().waitFor();
  return folder;
}
