import { claimable, familiesOf, familyOf, type FreeSlot, needsNoFamily } from '../analysis/placeholders/families';
import { SMALLEST_FAMILY } from '../analysis/placeholders/find-families';
import { flagsOfFamily, highestName, nameAfter, plainPlaceholder } from '../analysis/placeholders/new-members';
import { type NumberedName, splitNumber } from '../analysis/placeholders/placeholder-names';
import { slipsOf } from '../analysis/slips/find-slips';
import { gapsOf, shiftsAreExplained } from '../analysis/tokens/shifts';
import { rowCount } from '../analysis/weights/embedding';
import { Folder } from '../folder/folder';
import { CONFIGURATION_FILE } from '../formats/file-kinds';
import { count, grouped, idRange, quote } from '../text/wording';
import { requireNextId } from './add';
import { declareTokens } from './entries';
import { extendLists } from './layout/list-edits';
import { type Plan, Refusal } from './plan';
import { requireUnusedName } from './rename';
import { sizeNote } from './row-note';

export interface ReserveOptions {
  /** One of these three says how many. */
  count?: number;
  multipleOf?: number;
  fill?: boolean;
  /** The first new name. Without it, the last family goes on. */
  name?: string;
  /** The embedding may have to grow. */
  append?: boolean;
}

export const MOST_RESERVED = 100_000;

/** Adds placeholders after the last token. */
export function reserve(folder: Folder, options: ReserveOptions): Plan {
  requireSettledIds(folder);
  const first = firstName(folder, options.name);
  const family = familiesOf(folder).find(({ pattern }) => pattern === first.pattern);
  const isListed = family?.members.every(({ id }) => id === undefined) && options.count !== undefined;
  const start = isListed ? undefined : requireNextId(folder);
  const size = options.count ?? sizeFrom(folder, start ?? 0, options);
  if (size <= 0)
    return {
      edits: [],
      notes: [
        options.fill
          ? 'The embedding has no spare row.'
          : `The tokenizer has ${grouped(start ?? 0)} tokens, a multiple of ${options.multipleOf} already.`,
      ],
    };
  if (size > MOST_RESERVED)
    throw new Refusal(`That is more than ${grouped(MOST_RESERVED)} placeholders. Ask for fewer.`);

  const names = Array.from({ length: size }, (_, steps) => nameAfter(first, steps));
  for (const name of names) requireUnusedName(folder, name);
  if (!family && size < SMALLEST_FAMILY && !needsNoFamily(folder, nameAfter(first, 0)))
    throw new Refusal(
      `Fewer than ${SMALLEST_FAMILY} names like ${quote(nameAfter(first, 0))} would not be known as placeholders. Reserve more, or take a name such as "<|reserved_0|>".`,
    );
  const range =
    size > 1 ? `${quote(nameAfter(first, 0))} to ${quote(nameAfter(first, size - 1))}` : quote(nameAfter(first, 0));
  const listed = family ? extendLists(folder, family, names) : [];
  if (start === undefined) return { edits: listed, intent: { frees: names }, notes: [`Listed ${range}.`] };

  const rows = rowCount(folder);
  if (rows !== undefined && start + size > rows && !options.append)
    throw new Refusal(
      `The embedding has ${grouped(rows)} rows, of which ${grouped(Math.max(0, rows - start))} are spare, so it has no room for ${count(size, 'more placeholder')}.`,
      { next: 'append' },
    );
  const flags = flagsOfFamily(family);
  const tokens = names.map((content, index) => ({ content, id: start + index, flags }));
  return {
    edits: [...declareTokens(folder, tokens), ...listed],
    intent: { frees: names },
    notes: [`Reserved ${range}, ${idRange(start, start + size - 1)}.`, sizeNote(start + size, rows, start)],
  };
}

/** After a fault, the IDs that are written say nothing of the next one that loads. */
function requireSettledIds(folder: Folder): void {
  if (shiftsAreExplained(folder) || gapsOf(folder).length + slipsOf(folder).length > 0)
    throw new Refusal('The added tokens have a repeat, a gap or a typo, so the next ID is in doubt. Mend that first.');
}

function sizeFrom(folder: Folder, start: number, { multipleOf }: ReserveOptions): number {
  if (multipleOf !== undefined) return Math.ceil(start / multipleOf) * multipleOf - start;
  const rows = rowCount(folder);
  if (rows !== undefined) return rows - start;
  throw new Refusal(
    "The embedding's size is unknown. Put the model's config.json in this folder, or say how many placeholders to add.",
  );
}

/** The name that follows the placeholder with the highest ID, in its family. */
export function nextPlaceholder(folder: Folder): string {
  const last = claimable(folder).reduce<FreeSlot | undefined>(
    (most, one) => ((one.id ?? -1) >= (most?.id ?? -1) ? one : most),
    undefined,
  );
  const family = last && familyOf(folder, last.content);
  const highest = family ? highestName(family) : splitNumber(last?.content ?? '', folder.configuration);
  return highest ? nameAfter(highest, 1) : plainPlaceholder(0);
}

function firstName(folder: Folder, name = nextPlaceholder(folder)): NumberedName {
  const split = name.isWellFormed() ? splitNumber(name, folder.configuration) : undefined;
  if (split) return split;
  throw new Refusal(
    `${quote(name)} would not be known as a placeholder. Give a name with a number and a word such as "reserved" or "unused", as in "<|reserved_0|>", or add its pattern to "placeholders" in ${CONFIGURATION_FILE}.`,
  );
}
