import { keyOfToken } from '../../analysis/placeholders/fixed-points';
import { looksLikePlaceholder } from '../../analysis/placeholders/placeholder-names';
import { idPlaceOf } from '../../analysis/tokens/mentions';
import { baseEnd } from '../../analysis/tokens/shifts';
import { Folder } from '../../folder/folder';
import type { TableToken, Declaration, TokenTable } from '../../formats/mention';
import type { JsonObject } from '../../syntax/json/nodes';
import { groupBy, longestRising, uniqueBy } from '../../text/collections';
import { type Edit, replace, touches } from '../../text/span';
import { insertInto } from '../entries';
import { mentionFlagEdits } from '../flags';
import { removeFrom } from '../settings';
import { respell } from '../spelling';

/** What a table must hold. */
export interface Wanted {
  /** By ascending ID. */
  tokens: TableToken[];
  /** Whether a token that the table lacks is to be written into it. */
  belongs: (token: TableToken) => boolean;
}

/** An entry, and the token that it is to declare. */
interface Match {
  entry: Declaration;
  token: TableToken;
}

/** Rewrites, adds and removes as few entries as make a table hold these tokens. */
export function tableEdits(folder: Folder, table: TokenTable, { tokens, belongs }: Wanted): Edit[] {
  const matches = matchesIn(table, tokens);
  const inOrder = orderedAmong(table, matches, tokens);
  // Loaders number the entries of tokenizer.json in their order. Elsewhere a line may stay where it was typed.
  const mayStray = ({ token }: Match) => table.kind !== 'tokenizer' || token.id < (baseEnd(folder) ?? 0);
  const kept = uniqueBy([...inOrder, ...matches.filter(mayStray)], ({ token }) => token);

  const written = new Set(kept.map(({ token }) => token));
  const matched = new Set(matches.map(({ token }) => token));
  const missing = tokens.filter((token) => !written.has(token) && (matched.has(token) || belongs(token)));
  const anchors = inOrder.map(({ entry, token }) => ({ ...entry, content: token.content, id: token.id }));
  return [
    ...kept.flatMap((match) => rewriting(folder, match)),
    ...insertInto(folder, { ...table, entries: anchors, container: keeping(table, anchors) }, missing),
    // With no entry left, the new ones are written over all the old.
    ...(kept.length === 0 && missing.length > 0 ? [] : removals(table, new Set(kept.map(({ entry }) => entry)))),
  ];
}

/** In the table's order. An entry that is not right as it stands takes the token with its ID, or else with its name. */
function matchesIn({ entries }: TokenTable, tokens: TableToken[]): Match[] {
  const byKey = new Map(tokens.map((token) => [keyOfToken(token), token]));
  const tokenOf = new Map(entries.map((entry) => [entry, byKey.get(keyOfToken(entry))]));
  const unmatched = new Set(tokens);
  for (const token of tokenOf.values()) if (token) unmatched.delete(token);

  const namesIn = groupBy(entries, ({ entry }) => entry);
  const rewritable = entries.filter((one) => namesIn.get(one.entry)?.length === 1);
  for (const field of ['id', 'content'] as const) {
    const waiting = groupBy(unmatched, (token) => token[field]);
    for (const entry of rewritable.filter((one) => !tokenOf.get(one))) {
      const token = waiting.get(entry[field])?.shift();
      tokenOf.set(entry, token);
      if (token) unmatched.delete(token);
    }
  }
  return [...tokenOf].flatMap(([entry, token]) => (token ? [{ entry, token }] : []));
}

/** The most entries that are in the table's order: by ID, or by name as transformers saves added_tokens.json. */
function orderedAmong({ kind }: TokenTable, matches: Match[], tokens: TableToken[]): Match[] {
  const rank = new Map(tokens.map((token, index) => [token, index]));
  const byId = longestRising(matches, ({ token }) => rank.get(token) ?? 0);
  const byName = kind === 'added' ? longestRising(matches, ({ token }) => token.content) : [];
  return byName.length > byId.length ? byName : byId;
}

function keeping({ container }: TokenTable, entries: Declaration[]): TokenTable['container'] {
  const spans = new Set(entries.map(({ entry }) => entry));
  return container.type === 'array'
    ? { ...container, items: container.items.filter((item) => spans.has(item)) }
    : { ...container, members: container.members.filter((member) => spans.has(member)) };
}

function rewriting(folder: Folder, { entry, token: { content, id, flags } }: Match): Edit[] {
  const isRenamed = entry.content !== content;
  const isRenumbered = [entry.content, content].every((name) => looksLikePlaceholder(name, folder.configuration));
  return [
    ...(entry.id === id ? [] : [replace(idPlaceOf(entry), String(id))]),
    ...(isRenamed ? [respell(folder.textOf(entry.file), entry, content)] : []),
    ...(isRenamed && !isRenumbered ? mentionFlagEdits(folder, entry, flags) : []),
  ];
}

/** An entry with two names, as a merge leaves it, loses only the name that goes. */
function removals({ file, container, entries }: TokenTable, kept: Set<Declaration>): Edit[] {
  const staying = new Set([...kept].map(({ entry }) => entry));
  const going = entries.filter((entry) => !kept.has(entry));
  const names = groupBy(
    going.filter(({ entry }) => staying.has(entry)),
    ({ object }) => object,
  );
  const holding = (object: JsonObject, some: Declaration[]) =>
    object.members.filter((member) => some.some(({ nameAt }) => touches(member, nameAt.start)));
  const whole = going.flatMap(({ entry }) => (staying.has(entry) ? [] : entry));
  return [
    ...(whole.length ? removeFrom(file, container, whole) : []),
    ...[...names].flatMap(([object, some]) => (object ? removeFrom(file, object, holding(object, some)) : [])),
  ];
}
