import { clashesOf } from '../analysis/placeholders/clashes';
import { isFree, writtenFamilies } from '../analysis/placeholders/families';
import { type Family } from '../analysis/placeholders/find-families';
import { layOut, type Layout } from '../analysis/placeholders/layout';
import type { Naming } from '../analysis/placeholders/naming';
import { looksLikePlaceholder } from '../analysis/placeholders/placeholder-names';
import { asMeant, slipsOf } from '../analysis/slips/find-slips';
import { isCertain, type Slip } from '../analysis/slips/slip';
import { earlierOf } from '../analysis/tokens/earlier';
import { idPlaceOf, placeOf } from '../analysis/tokens/mentions';
import { Folder } from '../folder/folder';
import { slotsOf } from '../folder/slots';
import type { NameMention } from '../formats/mention';
import { type Edit, overlaps } from '../text/span';
import { count, quote, summedUp } from '../text/wording';
import { changesOf, planLayout, refusalFor } from './layout/layout-plan';
import { renumberedLists } from './layout/list-edits';
import { joinPlans, type Plan, Refusal } from './plan';
import { respell } from './spelling';
import { takeBack } from './take-back';

export interface RenumberOptions {
  /** A member's name, or any part of the family's. */
  family?: string;
  consecutive?: boolean;
  /** The names stay, and take other IDs. */
  ids?: boolean;
}

/** Leaves no finding about the placeholders' names or IDs, or refuses. */
export function renumber(written: Folder, options: RenumberOptions): Plan {
  const { family: name } = options;
  const isWanted = ({ pattern, members }: Family) =>
    name === undefined || pattern.includes(name) || members.some(({ content }) => content === name);
  const slips = slipsOf(written);
  for (const slip of slips) requireMendable(written, slip);

  const folder = asMeant(written);
  const families = writtenFamilies(folder).filter(isWanted);
  if (name !== undefined && families.length === 0) throw new Refusal(`No numbered placeholders match ${quote(name)}.`);
  if (families.length + slips.length === 0 && !slotsOf(folder).some(({ content }) => isFree(folder, content)))
    return { edits: [], notes: ['The folder has no numbered placeholders.'] };

  const naming = options.ids ? 'moved' : options.consecutive ? 'consecutive' : 'in-order';
  const layout = layOut(folder, { closes: true, grows: true, naming, isWanted });
  const [blocker] = layout.blockers;
  if (blocker?.kind === 'names' && options.ids)
    throw new Refusal(
      `${quote(blocker.family.pattern)} cannot keep its names: a named token would move. Leave out --ids.`,
    );
  if (blocker) throw refusalFor(blocker);

  const inTables = planLayout(folder)(layout);
  const inLists = listNames(folder, options.ids ? [] : families, naming);
  const laidOut = [...inTables.edits, ...inLists.edits];
  const plan = joinPlans([inTables, inLists, ...slips.map((slip) => takingBack(written, slip, laidOut))]);
  const notes = [
    ...summedUp(
      slips,
      ({ field, places: [{ content }], meant }) =>
        field === 'id'
          ? `${quote(content)} has ID ${meant.id} again.`
          : `${quote(content)} is now ${quote(meant.content)}.`,
      (more) => `Mended ${count(more, 'more typo')}.`,
    ),
    ...layoutNotes(folder, layout),
    ...(inLists.notes ?? []),
  ];
  const otherwise = plan.edits.length ? 'Put the entries in order.' : 'The placeholders are in order.';
  return { ...plan, notes: notes.length ? notes : [otherwise] };
}

/** The layout knows a slip as it was meant. Where it does not write over it, the slip is still to be taken back. */
function takingBack(folder: Folder, slip: Slip, laidOut: Edit[]): Plan {
  const isLeft = (mention: NameMention) => {
    const { file, start, end } = (slip.field === 'id' ? idPlaceOf : placeOf)(mention);
    // What starts at the end of an ID is the next entry's. At the end of a name, it is still the name.
    const last = slip.field === 'id' ? end - 1 : end;
    return !laidOut.some((edit) => edit.file === file && overlaps(edit, { start, end: last }));
  };
  return takeBack(folder, [slip], isLeft);
}

/** Laying out around a named token's mistyped ID would make the typo final, unless we know the ID that it had. */
function requireMendable(folder: Folder, slip: Slip): void {
  const { field, meant, places, rival } = slip;
  const isOwn = ({ meant: { content } }: Slip) => looksLikePlaceholder(content, folder.configuration);
  if (isOwn(slip) && (!rival || isOwn(rival)) && !slip.orClaim && !slip.orGap) return;
  if (field === 'id' && isCertain(slip) && earlierOf(folder)?.byContent.get(meant.content)?.id === meant.id) return;
  const [{ content, id }] = places;
  const fault =
    field === 'id'
      ? `${quote(content)} has ID ${id}, which may be a typo for ${meant.id}`
      : `${quote(content)} may be a typo for ${quote(meant.content)}`;
  throw new Refusal(`The placeholders cannot be renumbered yet: ${fault}. Take a fix for that first.`);
}

/** For the families that stand only in lists. */
function listNames(folder: Folder, families: Family[], naming: Naming): Plan {
  const names = families
    .filter(({ members }) => members.every(({ id }) => id === undefined))
    .flatMap((family) => {
      const renumbered = renumberedLists(folder, family, naming);
      if (!renumbered) throw refusalFor({ kind: 'names', family });
      return [...renumbered];
    });
  return {
    edits: names.map(([mention, name]) => respell(folder.textOf(mention.file), mention, name)),
    intent: { frees: names.flatMap(([{ content }, name]) => [content, name]) },
    notes: names.length ? [`Changed ${count(names.length, 'name')}.`] : [],
  };
}

/** What a layout does, for the user. */
export function layoutNotes(folder: Folder, layout: Layout): string[] {
  const { renamed, added, removed } = changesOf(folder, layout);
  const isPlaceholderName = (content: string) => looksLikePlaceholder(content, folder.configuration);
  const claims = renamed.filter(
    ({ from, to }) => isPlaceholderName(from) && !isPlaceholderName(to) && !isNewcomer(folder, from),
  );
  const renumbered = renamed.filter(({ from, to }) => isPlaceholderName(from) && isPlaceholderName(to));
  const end = layout.tokens.findLast(({ content }) => isPlaceholderName(content));
  const ending = end && `The placeholders now end with ${quote(end.content)}, ID ${end.id}.`;
  const grown = added.filter(({ id }) => id > (slotsOf(folder).at(-1)?.id ?? Infinity));
  const filled = added.length - grown.length - removed.length;
  return [
    ...summedUp(
      claims,
      ({ id, from, to }) => `${quote(to)} takes the place of ${quote(from)}, ID ${id}.`,
      (more) => `${count(more, 'more token')} take the places of placeholders.`,
    ),
    renumbered.length > 0 && `Changed ${count(renumbered.length, 'name')}.`,
    filled > 0 &&
      `Filled ${count(filled, 'empty ID')}, so that the tokens after ${filled > 1 ? 'them' : 'it'} keep theirs.`,
    removed.length > 0 && `Closed up ${count(removed.length, 'ID')}. ${ending}`,
    grown.length > 0 && `Added ${count(grown.length, 'ID')}. ${ending}`,
    layout.unfitted > 0 &&
      `${count(layout.unfitted, 'repeated placeholder')} found no spare row, and ${layout.unfitted > 1 ? 'were' : 'was'} left out. To grow the embedding, reserve more placeholders.`,
  ].flatMap((note) => note || []);
}

const isNewcomer = (folder: Folder, content: string): boolean =>
  clashesOf(folder).some(({ newcomer }) => newcomer.content === content);
