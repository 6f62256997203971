import type { Folder } from '../folder/folder';

/**
 * Runs `compute` until it has had every answer that it probes for. A result, or a refusal, that lacked one is thrown
 * away. The folder is opened anew each time, since an editor may have changed it meanwhile.
 */
export async function withAnswers<T>(open: () => Folder, compute: (folder: Folder) => T): Promise<T> {
  for (;;) {
    const folder = open();
    try {
      const result = compute(folder);
      if (folder.awaited.length === 0) return result;
    } catch (error) {
      if (folder.awaited.length === 0) throw error;
    }
    await Promise.all(folder.awaited.splice(0));
  }
}
