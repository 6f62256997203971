import { claimable, familyOf } from '../analysis/placeholders/families';
import { splitAnyNumber } from '../analysis/placeholders/placeholder-names';
import { duplicatedTokens } from '../analysis/tokens/duplicates';
import { mistypedValue } from '../analysis/tokens/earlier';
import { isDefinedToken } from '../analysis/tokens/ids';
import { nameMentions, placeOf } from '../analysis/tokens/mentions';
import { contestedNames, rivalInRole } from '../analysis/tokens/rival-names';
import { add } from '../edits/add';
import { waysToOneName } from '../edits/unify-names';
import { apartIfIgnored } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import { slotsByContent } from '../folder/slots';
import type { NameMention } from '../formats/mention';
import type { LibraryLoad } from '../loaders/library-load';
import { loadsOf } from '../loaders/loads';
import { allRoles } from '../loaders/specials';
import { groupBy, hasItems, type NonEmpty, uniqueBy } from '../text/collections';
import { memoize } from '../text/keeping';
import { isOneKeystroke, nearMatcher } from '../text/near-match';
import { likewise, quote } from '../text/wording';
import { type Draft, type Fix, type Rule, severityFor } from './rule';
import { otherWayRound } from './support/other-way-round';
import { alsoAt } from './support/reporting';

export const undefinedToken: Rule = {
  name: 'undefined-token',
  severity: 'warning',
  when: 'A role or a list names a token that the tokenizer does not have, so loading appends an untrained ID. A near match is named, lookalike characters too.',
  quiet: 'The class adds that token itself (T5, MBart, NLLB); no vocabulary is at hand.',
  fixes: 'Use the near match; claim a placeholder (for bos and eos, only when `--rule` names this rule).',
  symptom: 'undefined',
  check(folder) {
    const declared = slotsByContent(folder);
    const renamed = contestedNames(folder);
    const repeated = new Set([...duplicatedTokens(folder)].map((content) => familyOf(folder, content)?.pattern));
    const found = loadsOf(folder).all.flatMap((load) => {
      const named = [...allRoles(load).flatMap(([, { mention }]) => mention ?? []), ...load.specials.listed];

      return named
        .filter(({ content }) => load.known && content !== '' && !load.python?.isOwnToken(content))
        .filter(
          ({ content }) =>
            !declared.has(content) && load.added.base?.idOf(content) === undefined && !renamed.has(content),
        )
        .filter(({ content }) => !repeated.has(splitAnyNumber(content)?.pattern ?? ''))
        .map((mention) => ({ mention, load }));
    });
    const groups = groupBy(
      found,
      ({ mention: { kind, content } }) =>
        (kind === 'list' && !apartIfIgnored(folder.configuration, content) && splitAnyNumber(content)?.pattern) ||
        content,
    );
    const shared = { nearToken: nearMatcher(declared.keys(), true), free: groups.size ? claimable(folder) : [] };
    return [...groups.values()].map((group) => draft(folder, group, shared));
  },
};

type Found = { mention: NameMention; load: LibraryLoad };

interface Shared {
  nearToken: (text: string) => string | undefined;
  free: { content: string }[];
}

function draft(folder: Folder, group: NonEmpty<Found>, { nearToken, free }: Shared): Draft {
  const [{ mention, load }] = group;
  const { content, key } = mention;
  const rival = rivalInRole(folder, content);
  const earlier = mistypedValue(folder, mention, content);
  const near =
    (earlier && isDefinedToken(folder, earlier) ? earlier : undefined) ??
    rival ??
    nearToken(content) ??
    variantsIn(load, content)[0] ??
    unusedNeighbour(folder, content);
  const id = load.added.idOf(content);
  const lookalike = near && /[^\x20-\x7e]/.test(content + near) ? ', which is spelt with other characters' : '';
  const contents = uniqueBy(group, (found) => found.mention.content).map((found) => found.mention.content);
  const fixes: Fix[] = [];
  const other = otherWayRound(folder, content, near);
  if (near) {
    const [use, rename] = waysToOneName(folder, content, near);
    fixes.push(use, ...(other?.fixes ?? (rival ? [rename] : [])));
  }
  // An untrained row is a fine pad token, but no model stops on one.
  const onRequest = group.some((found) => /^[be]os_token$/.test(found.mention.key ?? ''));
  if (hasItems(free) && free.length >= contents.length)
    fixes.push({
      title: `Claim ${quote(free[0].content)} for it`,
      onRequest,
      plan: () => add(folder, contents, {}),
    });
  const at = placeOf(mention);
  return {
    at,
    token: content,
    severity: severityFor(
      folder,
      group.map((found) => found.load.target),
      'warning',
    ),
    message: `${key} names ${quote(content)}, which is no token yet, so loading appends it as ${id === undefined ? 'a new, untrained ID' : `the new, untrained ID ${id}`}.${likewise(contents.length - 1, 'token')} ${near ? `Did you mean ${quote(near)}${lookalike}?` : 'Name an existing token, or add this one.'}${other?.sentence ?? ''}`,
    related: [...alsoAt(at, nameMentions(folder, content).map(placeOf)), ...(other?.related ?? [])],
    fixes,
  };
}

const MOST_NAMES = 200;

/** A named token that is one keystroke away, and that nothing uses. */
const unusedNeighbour = (folder: Folder, content: string): string | undefined =>
  unusedNames(folder).find((other) => isOneKeystroke(other, content));

const unusedNames = memoize((folder: Folder): string[] =>
  [...slotsByContent(folder).keys()]
    .filter((name) => !splitAnyNumber(name))
    .slice(0, MOST_NAMES)
    .filter((name) => nameMentions(folder, name).length === 1),
);

/** The same word in the other usual brackets, where the loader has it. */
function variantsIn({ added }: LibraryLoad, content: string): string[] {
  const word = content.replace(/^[<[|]+|[>\]|]+$/g, '');
  return [word.toLowerCase(), word.toUpperCase()]
    .flatMap((spelling) => [`<${spelling}>`, `[${spelling}]`])
    .filter((variant) => added.base?.idOf(variant) !== undefined);
}
