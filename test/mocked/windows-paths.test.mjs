// Windows' rules for paths and URIs, on any platform.
import { expect, test, vi } from 'vitest';
import { TextFile } from '../../server/src/formats/text-file';
import { locate } from '../../server/src/host/paths';
import { OpenFolders } from '../../server/src/lsp/open-folders';
import { TextBuffer } from '../../server/src/text/text-buffer';
import { configurationFor, nearestConfiguration } from '../../server/src/workspace/configuration';

vi.mock('node:path', async (original) => ({ default: (await original()).win32 }));
vi.mock('vscode-uri', async (original) => {
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  return original().finally(() => Object.defineProperty(process, 'platform', { value: platform }));
});

test('a named template belongs to the folder above its own', () => {
  expect(locate('C:\\my model\\additional_chat_templates\\rag.jinja')).toEqual({
    directory: 'C:\\my model',
    name: 'additional_chat_templates/rag.jinja',
  });
});

test('the configuration is found up to the drive, and its paths have forward slashes', () => {
  const file = nearestConfiguration('C:\\models\\a', (candidate) => candidate === 'C:\\.tokenizer-lens.json');
  expect(
    configurationFor('C:\\models\\a', file, new TextFile('', TextBuffer.from('{}'))).configuration.folderPath,
  ).toBe('models/a/');
  expect(nearestConfiguration('\\\\server\\share\\a', () => false)).toBeUndefined();
});

test("two spellings of a drive are one folder, and each file keeps its editor's URI", () => {
  const workspace = new OpenFolders({ changed() {}, closed() {} });
  const uris = ['file:///C:/my%20model/added_tokens.json', 'file:///c%3A/my%20model/tokenizer_config.json'];
  for (const uri of uris) workspace.open({ uri, languageId: 'json', version: 1, text: '{}' });
  expect([...workspace.byKey.keys()]).toEqual(['c:\\my model']);
  const { openFolder } = workspace.fileAt(uris[0]);
  expect(['added_tokens.json', 'tokenizer_config.json', 'config.json'].map((name) => openFolder.uriOf(name))).toEqual([
    ...uris,
    'file:///c%3A/my%20model/config.json',
  ]);
});
