import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import { LARGEST_FILE } from '../formats/facts';
import { isBinary, kindOfName } from '../formats/file-kinds';
import { ReadFailure } from '../formats/problems';
import { reasonOf } from './disk';

function git(directory: string, args: string[], input?: string): Buffer {
  // A partial clone would fetch what it lacks, and we use no network.
  const env = { ...process.env, GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };
  // Windows looks for a program in the working directory first, where a model's folder may have put one.
  const options = { input, env, cwd: path.dirname(process.execPath), maxBuffer: LARGEST_FILE, windowsHide: true };
  const { status, stdout, stderr, error } = spawnSync('git', ['-C', directory, ...args], options);
  if (error) throw new ReadFailure(`git could not be run: ${reasonOf(error)}`);
  if (status !== 0) throw new ReadFailure(`git says "${stderr.toString().trim().split('\n')[0]}"`);
  return stdout;
}

/** What Git LFS has on this disk for a pointer, if anything. Nothing is downloaded. */
function withLfs(root: string, content: Buffer): Buffer | undefined {
  const hash = content.length < 1024 ? /^oid sha256:([\da-f]{64})$/m.exec(content.toString())?.[1] : undefined;
  if (!hash) return content;
  const store = path.resolve(root, git(root, ['rev-parse', '--git-common-dir']).toString().trim(), 'lfs/objects');
  const stored = path.join(store, hash.slice(0, 2), hash.slice(2, 4), hash);
  return fs.existsSync(stored) ? fs.readFileSync(stored) : undefined;
}

/**
 * Writes the tokenizer files of git's `REV:PATH` into a directory, and returns where that path is in the working tree.
 * It throws a `ReadFailure`.
 */
export function checkOut(name: string, directory: string): string {
  const root = process.cwd();
  const tree = name.replace(/[^/:]+$/, (last) => (kindOfName(last) ? '' : last));
  const [revision, inTree = ''] = tree.split(/:(.*)/s);
  const entries = git(root, ['ls-tree', '-rz', '--full-tree', '--end-of-options', tree]).toString().split('\0');
  for (const [, hash = '', file = ''] of entries.map((entry) => /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [])) {
    const kind = kindOfName(file);
    if (!kind || (isBinary(file) && kind !== 'sentencePiece')) continue;
    const content = withLfs(root, git(root, ['cat-file', 'blob', hash]));
    if (!content)
      throw new Refusal(
        `${file} of ${name} is kept in Git LFS, and that version is not on this disk. Get it with: git lfs fetch origin ${revision}`,
      );
    fs.mkdirSync(path.dirname(path.join(directory, file)), { recursive: true });
    fs.writeFileSync(path.join(directory, file), content);
  }
  return path.resolve(/^\.\.?(\/|$)/.test(inTree) ? root : (repositoryOf(root) ?? root), inTree);
}

/** The top of the working tree that holds a directory. Outside one, git need not be started. */
function repositoryOf(directory: string): string | undefined {
  if (fs.existsSync(path.join(directory, '.git'))) return directory;
  return path.dirname(directory) === directory ? undefined : repositoryOf(path.dirname(directory));
}

/** Those of a directory's files that a revision has on this disk. It throws a `ReadFailure`. */
export function filesAt(revision: string, directory: string, names: readonly string[]): Map<string, Buffer> {
  const real = fs.existsSync(directory) ? fs.realpathSync(directory) : path.resolve(directory);
  const root = repositoryOf(real);
  if (root === undefined) throw new ReadFailure('the folder is in no git repository');
  const objects = names.map(
    (name) => `${revision}:${path.relative(root, path.join(real, name)).replaceAll(path.sep, '/')}`,
  );
  const output = git(root, ['cat-file', '--batch'], objects.map((object) => `${object}\n`).join(''));

  const files = new Map<string, Buffer>();
  let offset = 0;
  for (const name of names) {
    const start = output.indexOf('\n', offset) + 1;
    const [, type, size] = /^[\da-f]+ (\w+) (\d+)\n$/.exec(output.toString('utf8', offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    const content = type === 'blob' ? withLfs(root, output.subarray(start, offset - 1)) : undefined;
    if (content) files.set(name, content);
  }
  return files;
}
