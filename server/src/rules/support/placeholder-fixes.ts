// Each of these fixes is a wish to the layout. That mends all the placeholders' faults at once, the others as their
// own first fixes would: half a repair would shift tokens that happen to load as written.
import { clashesOf, newcomersPlaced } from '../../analysis/placeholders/clashes';
import { isFree } from '../../analysis/placeholders/families';
import { layOut, type Layout, type Wish } from '../../analysis/placeholders/layout';
import { type PastedBlock, pastesOf } from '../../analysis/tokens/pastes';
import { planLayout } from '../../edits/layout/layout-plan';
import { renumber } from '../../edits/renumber';
import { Folder } from '../../folder/folder';
import { type NonEmpty } from '../../text/collections';
import { memoize } from '../../text/keeping';
import type { Fix } from '../rule';

/** A block, or a line at a table's end, was pasted for more placeholders. One line elsewhere was doubled by mistake. */
export const isMeantAsMore = ([{ table, entries }]: NonEmpty<PastedBlock>): boolean =>
  entries.length > 1 || entries[0] === table.entries.at(-1);

const usualWish = memoize((folder: Folder): Wish => {
  const isInserted = clashesOf(folder).some(({ newcomer }) => isFree(folder, newcomer.content));
  return { placed: newcomersPlaced(folder), grows: isInserted || pastesOf(folder).some(isMeantAsMore), naming: 'kept' };
});

/** Many findings share this one. */
export const usualLayout = memoize((folder: Folder) => layOut(folder, usualWish(folder)));

export function layoutWith(folder: Folder, { placed = new Map(), ...wish }: Partial<Wish>): Layout {
  const usual = usualWish(folder);
  const others = [...(usual.placed ?? [])].filter(([content]) => !wish.dropped?.includes(content));
  return layOut(folder, { ...usual, ...wish, placed: new Map([...others, ...placed]) });
}

export const layoutFix = (folder: Folder, title: string, wish?: Partial<Wish>): Fix => ({
  title,
  plan: () => planLayout(folder)(wish ? layoutWith(folder, wish) : usualLayout(folder)),
});

export const renumbering = (folder: Folder, title = 'Renumber placeholders'): Fix => ({
  title,
  plan: () => renumber(folder, {}),
});

/** The remedy of a message is always a fix that is on offer. */
export const remedyOf = ([first]: { title: string }[], otherwise: string): string =>
  `${first?.title.replace(/ \([^()]*\)$/, '') ?? otherwise}.`;
