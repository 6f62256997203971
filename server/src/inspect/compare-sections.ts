import { quote } from '../text/wording';
import type { SettingChange } from './compare-settings';
import type { Comparison } from './comparison';

export interface Section {
  title: string;
  total: number;
  /** The first few changes, each as a subject, its old state and its new one. */
  rows: { subject: string; old: string; new: string; diff?: string[] }[];
}

const AREAS: Record<SettingChange['area'], string> = {
  roles: 'Roles',
  stop: 'Stop IDs',
  model: "The model's config",
  merges: 'Merges',
  pipeline: 'Pipeline',
  library: 'Pipeline, in the tokenizers library only',
  template: 'Chat template',
};

/** A comparison as people read it, the gravest changes first. */
export function sectionsOf(comparison: Comparison, most: number): Section[] {
  const section = <T>(
    title: string,
    changes: T[],
    row: (change: T) => [string, string, string, string[]?],
  ): Section => ({
    title,
    total: changes.length,
    rows: changes
      .slice(0, most)
      .map(row)
      .map(([subject, old, now, diff]) => ({ subject, old, new: now, diff })),
  });
  return [
    section('Moved', comparison.moved, (change) => [quote(change.content), `ID ${change.old}`, `ID ${change.new}`]),
    section('Renamed', comparison.renamed, (change) => [`ID ${change.id}`, quote(change.old), quote(change.new)]),
    section('Added', comparison.added, ({ content, id }) => [`ID ${id ?? 'unknown'}`, 'none', quote(content)]),
    section('Removed', comparison.removed, ({ content, id }) => [`ID ${id ?? 'unknown'}`, quote(content), 'none']),
    section('Flags', comparison.flags, (change) => [
      `${quote(change.content)} ${change.flag}`,
      String(change.old),
      String(change.new),
    ]),
    ...Object.entries(AREAS).map(([area, title]) =>
      section(
        title,
        comparison.settings.filter((change) => change.area === area),
        (change) => [change.name, change.old ?? 'none', change.new ?? 'none', change.diff],
      ),
    ),
  ].filter(({ total }) => total > 0);
}
