import { type Interruption, isHalfWritten, type Recovery } from '../folder/interruption';
import { isBinary } from '../formats/file-kinds';
import { list } from '../text/wording';
import type { Fix, Rule } from './rule';

export const interruptedEdit: Rule = {
  name: 'interrupted-edit',
  severity: 'error',
  when: 'A command was killed while it wrote an edit, and its hidden copies of the files lie in the folder. While only some files have the edit, nothing else is reported, and nothing else is edited.',
  quiet: 'The command is still running.',
  fixes: 'Safe: finish the edit, or take it back, unless that would lose a later change.',
  check(folder) {
    const { interruption } = folder;
    if (!interruption) return [];
    const { written, unwritten } = interruption;
    const shown = [...written, ...unwritten].filter((name) => folder.names.includes(name) && !isBinary(name));
    const [first, ...others] = (shown.length ? shown : [folder.configName]).map((file) => ({ file, start: 0, end: 0 }));
    const related = others.map((at) => ({
      at,
      message: written.includes(at.file) ? 'This file has the edit.' : 'This file lacks the edit.',
      sameFault: true,
    }));
    return first ? [{ at: first, related, message: describe(interruption), fixes: fixesFor(interruption) }] : [];
  },
};

function describe({ written, unwritten }: Interruption): string {
  if (written.length === 0)
    return `An edit of ${list(unwritten)} was interrupted before it changed anything. Remove the hidden copies that it left, and make the edit again.`;
  if (unwritten.length === 0)
    return 'An edit was interrupted after it had written all its files. Remove the hidden copies that it left.';
  return `An edit was interrupted: it is in ${list(written)}, but not in ${list(unwritten)}. Nothing else is checked until you finish it or take it back.`;
}

function fixesFor(interruption: Interruption): Fix[] {
  const { changedSince, finish, takeBack, leave } = interruption;
  const fix = (title: string, recovery: Recovery, safe: boolean): Fix => ({
    title,
    safe,
    onRequest: !safe,
    plan: () => ({ edits: [], recovery }),
  });
  if (!isHalfWritten(interruption)) return [fix('Remove the hidden copies', leave, true)];

  const way = (title: string, recovery: Recovery) => {
    const lost = recovery.restores.map(({ name }) => name).filter((name) => changedSince.includes(name));
    return fix(lost.length ? `${title}, and lose the later changes to ${list(lost)}` : title, recovery, !lost.length);
  };
  const ways = [way('Finish the edit', finish), way('Take the edit back', takeBack)];
  const keep = changedSince.length ? [fix('Keep the files as they are', leave, false)] : [];
  return [...ways.filter(({ safe }) => safe), ...keep, ...ways.filter(({ safe }) => !safe)];
}
