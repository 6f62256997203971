import { type Interruption, isHalfWritten, type Recovery } from '../folder/interruption';
import { isBinary } from '../formats/file-kinds';
import { list } from '../text/wording';
import type { Fix, Rule } from './rule';

export const interruptedEdit: Rule = {
  name: 'interrupted-edit',
  severity: 'error',
  when: 'A command was killed while it wrote an edit, and its hidden copies of the files lie in the folder. Or, in VS Code, the save of a large file was cut off, or an edit of version 0.1 was never saved in full. While only some files have the edit, nothing else is reported, and nothing else is edited.',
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

function describe({ cause, written, unwritten }: Interruption): string {
  if (cause === 'save')
    return `Saving ${list(unwritten)} was cut off, so the file is incomplete. Restore the copy that was kept before that save.`;
  if (cause === 'journal' && written.length === 0)
    return `An edit that you made before updating Tokenizer Lens was never saved to ${list(unwritten)}. Finish it, or keep the files as they are.`;
  if (written.length === 0)
    return `An edit of ${list(unwritten)} was interrupted, and no file has it. Remove the hidden copies that it left, and make the edit again.`;
  if (unwritten.length === 0)
    return 'An edit was interrupted after it had written all its files. Remove the hidden copies that it left.';
  return `An edit was interrupted: it is in ${list(written)}, but not in ${list(unwritten)}. Nothing else is checked until you finish it or take it back.`;
}

function fixesFor(interruption: Interruption): Fix[] {
  const { cause, changedSince, finish, takeBack, leave } = interruption;
  const fix = (title: string, recovery: Recovery, safe: boolean): Fix => ({
    title,
    safe,
    onRequest: !safe,
    plan: () => ({ edits: [], recovery }),
  });
  if (cause === 'save') return [fix('Restore the file as it was before the save', takeBack, true)];
  if (cause === 'command' && !isHalfWritten(interruption)) return [fix('Remove the hidden copies', leave, true)];

  const way = (title: string, recovery: Recovery) => {
    const lost = recovery.restores.map(({ name }) => name).filter((name) => changedSince.includes(name));
    // A file that has changed since may no longer hold its part, so finishing may make half an edit.
    const isSafe = recovery === takeBack ? lost.length === 0 : changedSince.length === 0;
    return fix(lost.length ? `${title}, and lose the later changes to ${list(lost)}` : title, recovery, isSafe);
  };
  const ways = [...(finish ? [way('Finish the edit', finish)] : []), way('Take the edit back', takeBack)];
  const keep = changedSince.length || cause === 'journal' ? [fix('Keep the files as they are', leave, false)] : [];
  return [...ways.filter(({ safe }) => safe), ...keep, ...ways.filter(({ safe }) => !safe)];
}
