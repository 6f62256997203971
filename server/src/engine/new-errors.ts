import { asMeant } from '../analysis/slips/find-slips';
import { shiftsAreExplained } from '../analysis/tokens/shifts';
import { type Intent, Refusal } from '../edits/plan';
import type { Folder } from '../folder/folder';
import { RULES } from '../rules/index';
import type { Rule } from '../rules/rule';
import type { Edit, Place } from '../text/span';
import { encode } from '../text/utf8';
import { type Finding, runRule } from './check';

/** Rules whose findings are one fault under several names: mending a part of it may hand the rest to another of them. */
const ON_IDS = ['duplicate-token', 'duplicate-id', 'id-conflict', 'id-shift'];

/** What a repeat or a conflict hides. */
const HIDDEN = ['id-shift', 'post-processor-id'];

/** A rule that crashed has not passed the edit. */
function errorsOf(folder: Folder, rules: Rule[]): Finding[] {
  const findings = rules.flatMap((rule) => runRule(folder, rule, false));
  const crash = findings.find(({ stack }) => stack);
  if (crash) throw new Refusal(`Refused, as the edit could not be checked. ${crash.message}`, { crash: crash.stack });
  return findings.filter(({ severity, isMendedLater }) => severity === 'error' && !isMendedLater);
}

/** The first error that the folder has after the edits and did not have before. A rule that is turned off counts too. */
export function newError(before: Folder, after: Folder, edits: Edit[], intent: Intent): Finding | undefined {
  const uncovers = (name: string) => HIDDEN.includes(name) && shiftsAreExplained(asMeant(before));
  for (const rule of RULES.filter(({ name, severity }) => severity === 'error' && !uncovers(name))) {
    const now = errorsOf(after, [rule]);
    if (now.length === 0) continue;
    const old = errorsOf(
      before,
      ON_IDS.includes(rule.name) ? RULES.filter(({ name }) => ON_IDS.includes(name)) : [rule],
    );
    const renamed = (token: string) => [token, intent.renames?.get(token) ?? token];
    // A fix for one of several gaps brings in tokens that an earlier gap still shifts.
    const brought = old.length > 0 && intent.realigns ? (intent.frees ?? []) : [];
    const known = new Set([...old.flatMap(tokensOf).flatMap(renamed), ...brought]);
    const places = new Set(old.flatMap(placesOf).map((at) => `${at.file} ${movedBy(edits, at)}`));
    const isOld = (finding: Finding) =>
      finding.token === undefined
        ? places.has(`${finding.at.file} ${finding.at.start}`)
        : tokensOf(finding).every((token) => known.has(token));
    const added = now.find((finding) => !isOld(finding));
    if (added) return added;
  }
  return undefined;
}

const tokensOf = ({ token, others }: Finding): string[] => (token === undefined ? [] : [token, ...others]);

const placesOf = ({ at, related }: Finding): Place[] => [at, ...related.map((other) => other.at)];

/** Where a place starts after the edits; nothing if they write over it. */
function movedBy(edits: Edit[], { file, start }: Place): number | undefined {
  const earlier = edits.filter((edit) => edit.file === file && edit.start <= start);
  if (earlier.some((edit) => edit.end > start)) return undefined;
  return earlier.reduce((offset, edit) => offset + encode(edit.text).length - (edit.end - edit.start), start);
}
