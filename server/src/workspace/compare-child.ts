import { Refusal } from '../edits/plan';
import { withAnswers } from '../engine/answers';
import type { Folder } from '../folder/folder';
import { compare, type Verdict, VERDICTS } from '../inspect/compare';
import { type Section, sectionsOf } from '../inspect/compare-sections';
import { readFolderNow } from './model-folder';
import type { FolderSite } from './sites';
import { Workspace } from './workspace';

// Compares two folders in a process of its own: reading and comparing large ones takes seconds.

/** A folder, with the editor's texts that beat its files. */
export interface ComparedSide {
  site: Partial<FolderSite>;
  texts: Map<string, Uint8Array>;
}

export type ComparisonView =
  { verdict: Verdict; headline: string; reason: string; sections: Section[] } | { error: string };

const MOST_CHANGES = 200;

async function viewOf(sides: ComparedSide[]): Promise<ComparisonView> {
  const workspace = new Workspace();
  try {
    const [old, now] = sides.map(({ site, texts }) => readFolderNow(workspace, site, texts)) as [Folder, Folder];
    const comparison = await withAnswers(
      () => now,
      () => compare(old, now),
    );
    const { verdict, reason } = comparison;
    return { verdict, headline: VERDICTS[verdict], reason, sections: sectionsOf(comparison, MOST_CHANGES) };
  } catch (error) {
    if (error instanceof Refusal) return { error: error.message };
    throw error;
  }
}

process.once(
  'message',
  (sides: ComparedSide[]) => void viewOf(sides).then((view) => process.send!(view, () => process.exit())),
);
process.on('disconnect', () => process.exit());
