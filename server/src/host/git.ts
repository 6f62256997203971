import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { LARGEST_FILE } from '../formats/facts';
import { isBinary, kindOfName } from '../formats/file-kinds';
import { ReadFailure } from '../formats/problems';
import { reasonOf } from './disk';

function git(...args: string[]): Buffer {
  const { status, stdout, stderr, error } = spawnSync('git', args, { maxBuffer: LARGEST_FILE });
  if (error) throw new ReadFailure(`git could not be run: ${reasonOf(error)}`);
  if (status !== 0) throw new ReadFailure(`git says "${stderr.toString().trim().split('\n')[0]}"`);
  return stdout;
}

/** What Git LFS has on this disk for a pointer. Nothing is downloaded. */
function withLfs(content: Buffer): Buffer {
  const hash = content.length < 1024 ? /^oid sha256:([\da-f]{64})$/m.exec(content.toString())?.[1] : undefined;
  if (!hash) return content;
  const stored = path.join(
    git('rev-parse', '--git-common-dir').toString().trim(),
    'lfs/objects',
    hash.slice(0, 2),
    hash.slice(2, 4),
    hash,
  );
  return fs.existsSync(stored) ? fs.readFileSync(stored) : content;
}

/** Writes the tokenizer files of git's `REV:PATH` into a directory. It throws a `ReadFailure`. */
export function checkOut(name: string, directory: string): void {
  const tree = name.replace(/[^/:]+$/, (last) => (kindOfName(last) ? '' : last));
  const entries = git('ls-tree', '-rz', '--full-tree', '--end-of-options', tree).toString().split('\0');
  for (const [, hash = '', file = ''] of entries.map((entry) => /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [])) {
    const kind = kindOfName(file);
    if (!kind || (isBinary(file) && kind !== 'sentencePiece')) continue;
    fs.mkdirSync(path.dirname(path.join(directory, file)), { recursive: true });
    fs.writeFileSync(path.join(directory, file), withLfs(git('cat-file', 'blob', hash)));
  }
}
