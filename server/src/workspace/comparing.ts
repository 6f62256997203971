import { Refusal } from '../edits/plan';
import { withAnswers } from '../engine/answers';
import type { Folder } from '../folder/folder';
import { compare } from '../inspect/compare';
import { type Section, sectionsOf } from '../inspect/compare-sections';
import type { Verdict } from '../inspect/comparison';
import { readFolderNow } from './model-folder';
import { type FolderSite, siteOf } from './sites';
import { Workspace } from './workspace';

/** A folder, with the editor's texts that beat its files. */
export interface ComparedSide {
  /** Without one, `path` leads to it. */
  site: Partial<FolderSite> | undefined;
  path: string;
  texts: Map<string, Uint8Array>;
}

export type ComparisonView =
  { verdict: Verdict; headline: string; reason: string; sections: Section[] } | { error: string };

const MOST_CHANGES = 200;

export async function compareSides(sides: ComparedSide[]): Promise<ComparisonView> {
  // Only our own extension compares.
  const workspace = new Workspace({ audience: 'editor' });
  try {
    const [old, now] = sides.map(({ site, path, texts }) => readFolderNow(workspace, site ?? siteOf(path), texts)) as [
      Folder,
      Folder,
    ];
    const comparison = await withAnswers(
      () => now,
      () => compare(old, now),
    );
    const { verdict, headline, reason } = comparison;
    return { verdict, headline, reason, sections: sectionsOf(comparison, MOST_CHANGES) };
  } catch (error) {
    if (error instanceof Refusal) return { error: error.message };
    throw error;
  }
}
