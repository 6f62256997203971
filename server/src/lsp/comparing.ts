import { fork } from 'node:child_process';
import path from 'node:path';
import { URI } from 'vscode-uri';
import { Refusal } from '../edits/plan';
import type { ComparedSide, ComparisonView } from '../workspace/compare-child';
import { type FolderSite, siteOf } from '../workspace/sites';
import type { OpenFolder } from './open-folder';
import type { OpenFolders } from './open-folders';

function sideOf(site: ComparedSide['site'], openFolder: OpenFolder | undefined): ComparedSide {
  const texts = [...(openFolder?.documents ?? [])].map(([name, { text }]) => [name, text.bytes] as const);
  return { site, texts: new Map(texts) };
}

/** Compares an open folder with an older one, as the editor has them now. */
export async function compareApart(folders: OpenFolders, oldUri: string, now: OpenFolder): Promise<ComparisonView> {
  const directory = URI.parse(oldUri).fsPath;
  let site: FolderSite;
  try {
    site = siteOf(directory);
  } catch (error) {
    if (error instanceof Refusal) return { error: error.message };
    throw error;
  }

  const child = fork(path.join(__dirname, 'compare-child.js'), {
    serialization: 'advanced',
    execArgv: [],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  return new Promise((resolve) => {
    const failed = () =>
      resolve({ error: 'The comparison stopped early. The output channel of Tokenizer Lens says why.' });
    child.on('message', resolve).on('close', failed).on('error', failed);
    child.send([sideOf(site, folders.byKey.get(directory)), sideOf(now.model.site, now)]);
  });
}
