import { freePlaceholders, isFree, tokensInUse } from '../analysis/placeholders/families';
import { bestContent, bestId, isDefinedToken, vocabularyFileOf } from '../analysis/tokens/ids';
import { nextId } from '../analysis/tokens/shifts';
import { embeddingOf, rowCount } from '../analysis/weights/embedding';
import type { Folder } from '../folder/folder';
import { slotsByContent, slotsOf } from '../folder/slots';
import { ADDITIONAL_LIST, EXTRA_LIST } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { whyUnknown } from '../phrases/unchecked';
import { insertEntries, layoutOf } from '../syntax/json/splices';
import { firstOf, itemAt, lastOf, memoize, valueAt } from '../text/collections';
import { type Edit, inFile } from '../text/span';
import { count, grouped, list, quote, summedUp } from '../text/wording';
import { flagCaveats, isBareWord, nameCaveats, specialWordCaveats, splitWordCaveats } from './caveats';
import { declareTokens, MARKER_FLAGS, type NewToken, removeMentions } from './entries';
import { flagEdits, listMentions, outsideOf } from './flags';
import { claimingPieces } from './pieces';
import { type Plan, Refusal } from './plan';
import { renameEverywhere, requireUnusedName } from './rename';
import { rowNote } from './row-note';
import { setSettings } from './settings';

export interface AddOptions {
  /** The placeholder to claim, by name or ID. Further tokens take the free ones after it. */
  slot?: string;
  append?: boolean;
  special?: boolean;
  /** A plain word takes the space before it along. */
  leadingSpace?: boolean;
  /** Tokens that the folder has already are passed over, and not refused. */
  skipExisting?: boolean;
}

type FreeSlot = { content: string; id: number | undefined };

/** The free members of families, and then the lone placeholders. */
export const claimable = memoize((folder: Folder): FreeSlot[] => {
  const members = freePlaceholders(folder);
  const inFamily = new Set(members.map(({ content }) => content));
  const lone = slotsOf(folder).filter(({ content }) => !inFamily.has(content) && isFree(folder, content));
  return [...members, ...lone];
});

function slotsFor(folder: Folder, { slot, append }: AddOptions): FreeSlot[] {
  if (append) return [];
  const free = claimable(folder);
  if (slot === undefined) return free;
  const content = /^\d+$/.test(slot) ? bestContent(folder, Number(slot)) : slot;
  const index = free.findIndex((candidate) => candidate.content === content);
  if (index >= 0) return free.slice(index);
  if (content === undefined || !isDefinedToken(folder, content)) throw new Refusal(`No token is ${quote(slot)}.`);
  const reason = tokensInUse(folder).has(content)
    ? 'a role, a template or a config uses it'
    : 'it is no placeholder, so its row is probably trained';
  throw new Refusal(`${quote(content)} cannot be claimed: ${reason}.`);
}

function requireNextId(folder: Folder): number {
  const next = nextId(folder);
  if (next !== undefined) return next;
  throw new Refusal(
    vocabularyFileOf(folder)
      ? `No free placeholder is known, nor the next ID, as ${whyUnknown(folder, loadsOf(folder).main).why}.`
      : 'There is no free placeholder, and without the vocabulary the next ID is unknown. Put tokenizer.json in this folder.',
  );
}

export function add(folder: Folder, given: string[], options: AddOptions): Plan {
  const contents = given.map((content) => (options.leadingSpace && isBareWord(content) ? ` ${content}` : content));
  if (!options.skipExisting) return addNew(folder, contents, options);
  const fresh = [...new Set(contents)].filter((content) => !isDefinedToken(folder, content));
  const existing = contents.filter((content) => isDefinedToken(folder, content));
  const plan = fresh.length ? addNew(folder, fresh, options) : { edits: [] };
  const skipped = existing.length ? [`The folder has ${list(existing.map(quote))} already.`] : [];
  return { ...plan, notes: [...(plan.notes ?? []), ...skipped] };
}

function addNew(folder: Folder, contents: string[], options: AddOptions): Plan {
  if (new Set(contents).size < contents.length) throw new Refusal('A token is named twice.');
  for (const content of contents) requireUnusedName(folder, content);
  const flags = { ...MARKER_FLAGS, special: options.special ?? true };
  const slots = slotsFor(folder, options).slice(0, contents.length);
  const renames = new Map(slots.map(({ content }, index) => [content, itemAt(contents, index)]));
  const rest = contents.slice(slots.length);
  const first = rest.length ? requireNextId(folder) : 0;
  const appended = rest.map((content, index) => ({ content, id: first + index, flags }));
  const rows = rowCount(folder);
  if (rest.length && !options.append && first + rest.length > (rows ?? 0)) {
    const spare =
      rows === undefined
        ? 'no vocab_size in a config.json that shows a spare row'
        : embeddingOf(folder)
          ? `no spare row among the embedding's ${rows}`
          : `no spare row below vocab_size ${rows}`;
    const room = slots.length + Math.max(0, (rows ?? 0) - first);
    const lack = `There is no free placeholder for ${quote(itemAt(contents, room))}, and ${spare}.`;
    const fitting =
      room > 0
        ? `Only ${grouped(room)} of the ${count(contents.length, 'token')} ${room > 1 ? 'fit' : 'fits'} without a resize. `
        : '';
    throw new Refusal(fitting + lack, { next: 'append' });
  }

  const undeclared = slots.flatMap(({ content, id }): NewToken[] =>
    id === undefined || slotsByContent(folder).has(content) ? [] : [{ content: valueAt(renames, content), id, flags }],
  );
  const unlisted = flags.special ? [] : listMentions(folder, [...renames.keys()]);
  const edits = [
    ...[
      ...claimingPieces(folder, renameEverywhere(folder, renames)),
      ...slots.flatMap(({ content }) => flagEdits(folder, content, flags)),
    ].filter(outsideOf(unlisted)),
    ...removeMentions(folder, unlisted),
    ...declareTokens(folder, [...undeclared, ...appended]),
    ...(flags.special
      ? listWhereFlagless(
          folder,
          contents.filter((_, index) => listMentions(folder, [slots[index]?.content ?? '']).length === 0),
        )
      : []),
  ];
  const notes = [
    ...summedUp(
      slots,
      ({ content, id }) =>
        `${quote(valueAt(renames, content))} takes the place of ${quote(content)}${id === undefined ? '' : `, ID ${bestId(folder, content) ?? id}`}.`,
      (more) =>
        `${count(more, 'more token')} take the next free places, up to that of ${quote(lastOf(slots).content)}.`,
    ),
    ...summedUp(
      appended,
      ({ content, id }) => `${quote(content)} gets the new ID ${id}.`,
      (more) => `${count(more, 'more token')} get the next IDs, up to ${lastOf(appended).id}.`,
    ),
    rowNote(folder, [
      ...slots.map(({ content, id }) => ({ content: valueAt(renames, content), id: bestId(folder, content) ?? id })),
      ...appended,
    ]),
  ];
  // Defining a token that a role already names lets the other undefined ones move up.
  const realigns = contents.some((content) => loadsOf(folder).known?.added.tokens.has(content));
  const cautions = [...(flags.special ? specialWordCaveats(contents) : []), ...splitWordCaveats(folder, contents)];
  const review = (after: Folder) => [...flagCaveats(after, firstOf(contents), flags), ...nameCaveats(after, contents)];
  return { edits, intent: { renames, frees: contents, realigns }, notes, review, cautions };
}

/** added_tokens.json holds no flags, so where it is the only table, a token is made special by a list. */
function listWhereFlagless(folder: Folder, contents: string[]): Edit[] {
  const hasSettings = folder.nameOf('tokenizerConfig') ?? folder.nameOf('specialTokensMap');
  if (contents.length === 0 || !hasSettings || folder.tables.some(({ kind }) => kind !== 'added')) return [];
  const lists = folder.documents.flatMap(({ facts }) =>
    [ADDITIONAL_LIST, EXTRA_LIST].flatMap((key) => facts.specials.get(key) ?? []),
  );
  const edits = lists.flatMap(({ file, member: { value } }) => {
    const text = folder.textOf(file);
    if (value.type !== 'array') return [];
    return inFile(
      file,
      insertEntries(
        text,
        value,
        contents.map((content) => ({ index: Infinity, text: layoutOf(text, value).value(content) })),
      ),
    );
  });
  return edits.length ? edits : setSettings(folder, hasSettings, [[ADDITIONAL_LIST, contents]]);
}
