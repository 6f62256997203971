import { clashesOf } from '../../analysis/placeholders/clashes';
import { isFree, writtenFamilies } from '../../analysis/placeholders/families';
import { keyOfToken } from '../../analysis/placeholders/fixed-points';
import type { Blocker, Layout } from '../../analysis/placeholders/layout';
import { looksLikePlaceholder } from '../../analysis/placeholders/placeholder-names';
import { baseToMatch, slotsNotIn } from '../../analysis/tokens/conflicts';
import { writableVocabularies } from '../../analysis/tokens/mentions';
import { baseEnd, gapsOf, shiftsAreExplained, shiftsOf } from '../../analysis/tokens/shifts';
import { Folder } from '../../folder/folder';
import { type Slot, slotsByContent, slotsById, slotsOf } from '../../folder/slots';
import type { TableToken, TokenTable } from '../../formats/mention';
import { groupBy, uniqueBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import type { Edit } from '../../text/span';
import { idRange, list, quote } from '../../text/wording';
import { changeTokens, type TokenChange } from '../change-tokens';
import { belongsIn, fillVocabulary } from '../entries';
import { claimingPieces, pieceEdits } from '../pieces';
import { type Plan, Refusal } from '../plan';
import { respell } from '../spelling';
import { followingLists } from './list-edits';
import { tableEdits, type Wanted } from './table-edits';

/** How a layout differs from what is written. */
export interface Changes {
  /** The IDs that get another name. */
  renamed: { id: number; from: string; to: string }[];
  /** The tokens on IDs that had none. */
  added: TableToken[];
  /** The tokens whose ID is left empty. */
  removed: Pick<Slot, 'content' | 'id'>[];
}

/** The entries of the tables, and the placeholders that only the vocabulary has. */
function writtenTokens(folder: Folder): Pick<Slot, 'content' | 'id'>[] {
  const members = writtenFamilies(folder).flatMap((family) => family.members);
  const undeclared = members.flatMap(({ content, id }) =>
    id === undefined || slotsById(folder).has(id) ? [] : { content, id },
  );
  const base = baseToMatch(folder);
  // A name may have been typed into the tables for an ID that is a placeholder in the vocabulary alone.
  const displaced = (base ? slotsNotIn(base, folder) : []).flatMap(({ id }) => {
    const content = base?.contentOf(id);
    return content === undefined ? [] : { content, id };
  });
  return uniqueBy([...slotsOf(folder), ...undeclared, ...displaced], keyOfToken);
}

export function changesOf(folder: Folder, { tokens, blockers }: Layout): Changes {
  const stuck = stuckIds(blockers);
  const written = writtenTokens(folder).filter(({ id }) => !stuck.has(id));
  const writtenIds = new Set(written.map(({ id }) => id));
  const byId = new Map(tokens.map((token) => [token.id, token]));
  return {
    renamed: written.flatMap(({ content: from, id }) => {
      const to = byId.get(id)?.content ?? from;
      return to === from ? [] : { id, from, to };
    }),
    added: tokens.filter(({ id }) => !writtenIds.has(id) && !stuck.has(id)),
    removed: written.filter(({ id }) => !byId.has(id) && slotsById(folder).has(id)),
  };
}

const stuckIds = (blockers: Blocker[]): Set<number> =>
  new Set(blockers.flatMap((blocker) => (blocker.kind === 'deadlock' ? blocker.tokens.map(({ id }) => id) : [])));

/** Writes a layout into every file. */
export const planLayout = memoize((folder: Folder) =>
  memoize((layout: Layout): Plan => {
    const blocked = layout.blockers.find(({ kind }) => kind === 'names');
    if (blocked) throw refusalFor(blocked);
    const changes = changesOf(folder, layout);
    const { renamed, added, removed } = changes;
    const isAtFault = shiftsAreExplained(folder) || shiftsOf(folder).length + gapsOf(folder).length > 0;
    const isSame = renamed.length + added.length + removed.length === 0 && !isAtFault;

    const moved = movedTokens(folder, layout);
    // A name that stood on two IDs, or that moves, is not renamed by what happens to one of its IDs.
    const isOnce = (content: string) => (slotsByContent(folder).get(content)?.length ?? 1) === 1;
    const following = renamed.filter(({ from }) => isOnce(from) && !moved.some(({ content }) => content === from));
    const renames = new Map(
      following.filter(({ id, from }) => wasHolder(folder, id, from)).map(({ from, to }) => [from, to]),
    );
    const edits = [
      ...(isSame
        ? []
        : folder.tables.flatMap((table) => tableEdits(folder, table, wantedIn(folder, table, layout, changes)))),
      ...vocabularyEdits(folder, changes),
      ...followingLists(folder, layout.tokens, renames),
      ...changeTokens(folder, moved, ({ kind }) => kind === 'declaration'),
    ];
    const others = renamed.filter(({ from }) => isAtFault || !renames.has(from)).flatMap(({ from, to }) => [from, to]);
    const frees = [...others, ...[...added, ...removed, ...moved].map(({ content }) => content)];
    return { edits, intent: isAtFault ? { frees, realigns: true } : { renames, frees } };
  }),
);

/** Not a name that came second to its ID, and only makes way again. */
const wasHolder = (folder: Folder, id: number, content: string): boolean =>
  !clashesOf(folder).some(({ newcomer }) => newcomer.id === id && newcomer.content === content);

/** The named tokens that leave their ID. The post-processor and the configs follow them. */
function movedTokens(folder: Folder, { tokens }: Layout): TokenChange[] {
  const ids = groupBy(tokens, ({ content }) => content);
  return slotsOf(folder).flatMap(({ content, id }) => {
    const [now, ...more] = isFree(folder, content) ? [] : (ids.get(content) ?? []);
    return now && more.length === 0 && now.id !== id ? [{ content, id, newId: now.id }] : [];
  });
}

function wantedIn(
  folder: Folder,
  table: TokenTable,
  { tokens, blockers }: Layout,
  { renamed, added }: Changes,
): Wanted {
  const stuck = stuckIds(blockers);
  const changed = new Set([...renamed, ...added].map(({ id }) => id));
  const isPlain = ({ content, id }: TableToken) =>
    !slotsById(folder).has(id) &&
    baseToMatch(folder)?.contentOf(id) !== undefined &&
    looksLikePlaceholder(content, folder.configuration);
  // With no vocabulary at hand, the config may list base IDs that added_tokens.json rightly lacks.
  const start = baseEnd(folder) ?? table.entries.reduce((least, { id }) => Math.min(least, id), Infinity);
  const isNew = (token: TableToken) => changed.has(token.id) && !isPlain(token) && belongsIn(folder, table, token);
  return { tokens, belongs: (token) => !stuck.has(token.id) && (token.id >= start || isNew(token)) };
}

/** A placeholder that the vocabulary has is renamed there too, and a hole is filled. */
function vocabularyEdits(folder: Folder, { renamed, added }: Changes): Edit[] {
  const isClaim = ({ to }: { to: string }) => !looksLikePlaceholder(to, folder.configuration);
  const claims = new Set(renamed.filter(isClaim).map(({ to }) => to));
  const pieces = pieceEdits(
    folder,
    renamed.map(({ id, from, to }) => ({ content: from, id, newContent: to })),
  );
  const entries = writableVocabularies(folder).flatMap((vocabulary) =>
    renamed.flatMap(({ id, from, to }) =>
      vocabulary
        .declarationsOf(from)
        .filter((entry) => entry.id === id)
        .map((entry) => respell(folder.textOf(entry.file), entry, to)),
    ),
  );
  return [
    ...entries,
    ...pieces.flatMap((edit) => (claims.has(edit.text) ? claimingPieces(folder, [edit]) : edit)),
    ...fillVocabulary(folder, added),
  ];
}

export function refusalFor(blocker: Blocker): Refusal {
  const refusal = (reason: string) => new Refusal(`The placeholders cannot be renumbered: ${reason}`);
  if (blocker.kind === 'wide-gap') {
    const { first, last } = blocker.gap;
    return refusal(`no token has ${idRange(first, last)}, which are too many to fill. Mend the ID beside that gap.`);
  }
  if (blocker.kind === 'names') {
    const used = blocker.family.members.flatMap(({ pinned, content }) => (pinned ? quote(content) : []));
    return refusal(
      `${list(used)} ${used.length > 1 ? 'are' : 'is'} in use, and would need another number. Rename that first.`,
    );
  }
  const [one, other] = blocker.tokens;
  return refusal(
    one.id === other.id
      ? `ID ${one.id} is given to both ${quote(other.content)} and ${quote(one.content)}. Give each its own ID first.`
      : `${quote(one.content)} has both ID ${other.id} and ID ${one.id}. Give it one ID first.`,
  );
}
