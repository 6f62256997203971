import { claimable, type FreeSlot, tokensInUse } from '../analysis/placeholders/families';
import { looksLikePlaceholder } from '../analysis/placeholders/placeholder-names';
import { entryFor } from '../analysis/tokens/decoded-text';
import { bestContent, bestId, isDefinedToken, vocabularyFileOf, vocabularyOf } from '../analysis/tokens/ids';
import { nextId } from '../analysis/tokens/shifts';
import { embeddingOf, rowCount } from '../analysis/weights/embedding';
import type { Folder } from '../folder/folder';
import { slotsByContent } from '../folder/slots';
import { ADDITIONAL_LIST, EXTRA_LIST, MARKER_FLAGS, type TableToken } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { whyUnknown } from '../phrases/unchecked';
import { insertEntries, spacingOf } from '../syntax/json/splices';
import { groupBy, hasItems, type NonEmpty, zip } from '../text/collections';
import { type Edit, inFile } from '../text/span';
import { count, grouped, likewise, list, quote, summedUp } from '../text/wording';
import type { Borrowed } from './borrowing';
import { flagCaveats, isBareWord, nameCaveats, specialWordCaveats, splitWordCaveats } from './caveats';
import { declareTokens, removeMentions } from './entries';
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
  /** Another model's tokens, to add with their flags. Those that the folder has are passed over. */
  borrowed?: Borrowed[];
}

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

export function requireNextId(folder: Folder, lead = ''): number {
  const next = nextId(folder);
  if (next !== undefined) return next;
  const reason = vocabularyFileOf(folder)
    ? `The next ID is unknown, as ${whyUnknown(folder, loadsOf(folder).main).why}.`
    : 'Without the vocabulary the next ID is unknown. Put tokenizer.json in this folder.';
  throw new Refusal(lead + reason);
}

export function add(folder: Folder, given: string[], options: AddOptions): Plan {
  const typed = given.map((content) => (options.leadingSpace && isBareWord(content) ? ` ${content}` : content));
  const borrowed = options.borrowed?.map(({ content }) => content).filter((content) => !typed.includes(content)) ?? [];
  const isNew = (content: string) => !isDefinedToken(folder, content) && entryFor(folder, content) === undefined;
  const fresh = [...(options.skipExisting ? [...new Set(typed)].filter(isNew) : typed), ...borrowed.filter(isNew)];
  const existing = [...(options.skipExisting ? typed : []), ...borrowed].filter((content) => !isNew(content));
  const plan = hasItems(fresh) ? addNew(folder, fresh, options) : { edits: [] };
  const skipped = existing.length ? [`The folder has ${list(existing.map(quote))} already.`] : [];
  return { ...plan, notes: [...(plan.notes ?? []), ...skipped] };
}

function addNew(folder: Folder, contents: NonEmpty<string>, options: AddOptions): Plan {
  const [repeated] = [...groupBy(contents, (content) => content)].filter(([, same]) => same.length > 1);
  if (repeated) throw new Refusal(`${quote(repeated[0])} is named twice. Give each token once.`);
  for (const content of contents) requireUnusedName(folder, content);
  const borrowedFlags = new Map(options.borrowed?.map(({ content, flags }) => [content, flags]));
  const flagsOf = (content: string) =>
    borrowedFlags.get(content) ?? { ...MARKER_FLAGS, special: options.special ?? true };
  const special = new Set(contents.filter((content) => flagsOf(content).special));
  const claims = zip(slotsFor(folder, options), contents).map(([{ content: placeholder, id }, content]) => ({
    placeholder,
    id,
    content,
  }));
  const renames = new Map(claims.map(({ placeholder, content }) => [placeholder, content]));
  const rest = contents.slice(claims.length);
  const first = rest.length ? requireNextId(folder, 'There is no free placeholder. ') : 0;
  const appended = rest.map((content, index) => ({ content, id: first + index, flags: flagsOf(content) }));
  const rows = rowCount(folder);
  const room = claims.length + Math.max(0, (rows ?? 0) - first);
  const unfitted = contents[room];
  if (unfitted !== undefined && !options.append) {
    const spare =
      rows === undefined
        ? 'no vocab_size in a config.json that shows a spare row'
        : embeddingOf(folder)
          ? `no spare row among the embedding's ${rows}`
          : `no spare row below vocab_size ${rows}`;

    const lack = `There is no free placeholder for ${quote(unfitted)}, and ${spare}.`;
    const fitting =
      room > 0
        ? `Only ${grouped(room)} of the ${count(contents.length, 'token')} ${room > 1 ? 'fit' : 'fits'} without a resize. `
        : '';
    throw new Refusal(fitting + lack, { next: 'append' });
  }

  const undeclared = claims.flatMap(({ placeholder, id, content }): TableToken[] =>
    id === undefined || slotsByContent(folder).has(placeholder) ? [] : [{ content, id, flags: flagsOf(content) }],
  );
  const unlisted = listMentions(
    folder,
    claims.flatMap(({ placeholder, content }) => (special.has(content) ? [] : placeholder)),
  );
  const edits = [
    ...[
      ...claimingPieces(folder, renameEverywhere(folder, renames)),
      ...claims.flatMap(({ placeholder, content }) => flagEdits(folder, placeholder, flagsOf(content))),
    ].filter(outsideOf(unlisted)),
    ...removeMentions(folder, unlisted),
    ...declareTokens(folder, [...undeclared, ...appended]),
    ...listWhereFlagless(
      folder,
      contents.filter(
        (content, index) =>
          special.has(content) && listMentions(folder, [claims[index]?.placeholder ?? '']).length === 0,
      ),
    ),
  ];
  const notes = [
    ...summedUp(
      claims,
      ({ placeholder, content, id }) =>
        `${quote(content)} takes the place of ${quote(placeholder)}${id === undefined ? '' : `, ID ${bestId(folder, placeholder) ?? id}`}.`,
      (more, last) =>
        `${count(more, 'more token')} take the next free places, up to that of ${quote(last.placeholder)}.`,
    ),
    ...summedUp(
      appended,
      ({ content, id }) => `${quote(content)} gets the new ID ${id}.`,
      (more, last) => `${count(more, 'more token')} get the next IDs, up to ${last.id}.`,
    ),
    rowNote(folder, [
      ...claims.map(({ placeholder, content, id }) => ({ content, id: bestId(folder, placeholder) ?? id })),
      ...appended,
    ]),
  ];
  // Defining a token that a role already names lets the other undefined ones move up.
  const realigns = contents.some((content) => loadsOf(folder).known?.added.tokens.has(content));
  const typed = contents.filter((content) => !borrowedFlags.has(content));
  const cautions = [
    ...specialWordCaveats(typed.filter((content) => special.has(content))),
    ...splitWordCaveats(folder, typed),
  ];
  const review = (after: Folder) => [
    ...flagCaveats(after, contents[0], flagsOf(contents[0])),
    ...nameCaveats(after, contents),
  ];
  const objection = objectionTo(folder, typed, options.slot === undefined ? renames : new Map());
  return { edits, intent: { renames, frees: contents, realigns }, notes, review, cautions, objection };
}

function objectionTo(folder: Folder, contents: string[], renames: ReadonlyMap<string, string>): string | undefined {
  const [known, ...more] = contents.filter((content) => entryFor(folder, content) !== undefined);
  if (known !== undefined) {
    const id = vocabularyOf(folder)?.idOf(entryFor(folder, known) ?? '');
    return `The vocabulary has ${quote(known)} already, as ID ${id}, so adding it would put an untrained ID in the place of a trained one.${likewise(more.length, 'token')} Leave ${more.length ? 'them' : 'it'} out, or skip the existing tokens.`;
  }
  const [slot, name] = [...renames].find(([, content]) => looksLikePlaceholder(content, folder.configuration)) ?? [];
  return (
    slot &&
    name &&
    `${quote(name)} is itself a placeholder's name, and would only overwrite ${quote(slot)}. For more placeholders, use ${folder.commands.reserve}.`
  );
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
        contents.map((content) => ({ index: Infinity, text: spacingOf(text, value).value(content) })),
      ),
    );
  });
  return edits.length ? edits : setSettings(folder, hasSettings, [[ADDITIONAL_LIST, contents]]);
}
