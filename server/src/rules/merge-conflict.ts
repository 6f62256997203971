import { type Hunk, mergeMarksIn } from '../syntax/merge-marks';
import { place, type Place } from '../text/span';
import { count, list, quote } from '../text/wording';
import type { Draft, Rule } from './rule';
import { checkedFiles, consequence } from './support/reporting';

export const mergeConflict: Rule = {
  name: 'merge-conflict',
  severity: 'error',
  when: 'git\'s conflict marks stand in one of the model\'s text files. Nothing else is reported of that file, and no fix chooses a side. After "Accept Both", two names on one ID are `duplicate-id`.',
  quiet: "The marks are a token's text, or a template prints them around `SEARCH` and `REPLACE`.",
  check: (folder) =>
    checkedFiles(folder).flatMap((file): Draft[] => {
      const { fileProblem, templates } = file.facts;
      if (fileProblem?.cause === 'merge-conflict') {
        const isTemplate = file.kind === 'template' || file.kind === 'namedTemplate';
        return [
          draft(place(file.name, fileProblem.at), fileProblem.hunks, isTemplate ? PRINTED : consequence(folder, file)),
        ];
      }
      // A template that was loaded with its marks is saved with them, in a string.
      return templates.flatMap((template) => {
        const marks = mergeMarksIn(template.source, 'labelled');
        return marks ? [draft(template.placeOf(marks.at), marks.hunks, PRINTED)] : [];
      });
    }),
};

const PRINTED = 'the template prints the marks and both versions, or fails';

function draft(at: Place, hunks: Hunk[], effect: string): Draft {
  const sides = (['ours', 'theirs'] as const).flatMap((side) => {
    const tokens = [...new Set(hunks.flatMap((hunk) => tokensChanged(hunk, side)))];
    return tokens.length ? [`${side === 'ours' ? 'current' : 'incoming'} change has ${list(tokens.map(quote))}`] : [];
  });
  const changes = sides.length ? ` The ${sides.join(', and the ')}.` : '';
  const places = hunks.length > 1 ? ` in ${count(hunks.length, 'place')}` : '';
  return {
    at,
    message: `A git merge is unresolved${places}, so ${effect}.${changes} Keep one side or both, and delete the marks.`,
  };
}

/** In an entry, in a key with an ID, or set off in any text. */
const NAMES =
  /"content":\s*"((?:[^"\\]|\\.)*)"|^\s*"((?!id")(?:[^"\\]|\\.)*)":\s*\d+,?\s*$|(<[^\s<>]{1,60}>|\[\/?[A-Z_]{2,30}\d*\])/g;

const namesIn = (lines: string[]): string[] =>
  lines.flatMap((line) => [...line.matchAll(NAMES)].flatMap(([, entry, key, marker]) => entry ?? key ?? marker ?? []));

/** The tokens that only this side names. Where both name the same, those on its own lines, as with another ID. */
function tokensChanged(hunk: Hunk, side: 'ours' | 'theirs'): string[] {
  const other = hunk[side === 'ours' ? 'theirs' : 'ours'];
  const onlyIn = (some: string[], rest: string[]) => {
    const known = new Set(rest);
    return some.filter((one) => !known.has(one));
  };
  const own = namesIn(onlyIn(hunk[side], [...other, ...hunk.base]));
  const fresh = onlyIn(own, namesIn(other));
  return fresh.length + onlyIn(namesIn(other), namesIn(hunk[side])).length > 0 ? fresh : own;
}
