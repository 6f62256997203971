import { groupKey, isPlaceholder } from '../analysis/placeholders/families';
import { type Conflict, conflictsOf } from '../analysis/tokens/conflicts';
import { isNewName, isUntyped } from '../analysis/tokens/earlier';
import { idPlaceOf, nameMentions, placeOf, tableLabel } from '../analysis/tokens/mentions';
import { changeTokens } from '../edits/change-tokens';
import { respell } from '../edits/spelling';
import { unifyNames } from '../edits/unify-names';
import { apartIfIgnored } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import type { Slot } from '../folder/slots';
import { isBinary } from '../formats/file-kinds';
import { nameTargets } from '../loaders/targets';
import { groupBy, hasItems, mapAll, type NonEmpty } from '../text/collections';
import { replace } from '../text/span';
import { likewise, list, quote } from '../text/wording';
import type { Draft, Fix, Rule } from './rule';
import { pieceConflictDrafts } from './support/piece-conflict';
import { alsoAt } from './support/reporting';
import { UNREAD } from './support/slip-draft';

export const idConflict: Rule = {
  name: 'id-conflict',
  severity: 'error',
  when: 'Two files, or the added tokens and the vocabulary, give one token two IDs or one ID two tokens, as half a rename does. It is a warning when none of your loaders reads the odd copy, and when the SentencePiece model differs from `tokenizer.json`: converters read the former.',
  quiet: "The class offsets the SentencePiece model's IDs, as XLM-RoBERTa's does.",
  fixes:
    'Safe: update the copy that nothing reads, where no hand has typed in it. Unsafe: write the name or ID that was meant; finish the rename; undo it.',
  symptom: 'conflict',
  check(folder) {
    // IDs that differ between two files have one cause: the stale file, or a block that was moved.
    const groups = groupBy(
      conflictsOf(folder),
      ({ kind, odd, readers }) =>
        `${kind} ${readers.length} ${odd.declarations[0].file} ${kind === 'two-ids' ? apartIfIgnored(folder.configuration, odd.content) : groupKey(folder, odd.content)}`,
    );
    return [...[...groups.values()].map((group) => draft(folder, group)), ...pieceConflictDrafts(folder)];
  },
};

const whereIs = (folder: Folder, { declarations }: Slot): string =>
  list([...new Set(declarations.map((entry) => tableLabel(folder, entry)))]);

/** What the targets that read the odd copy make of it. */
function outcome(folder: Folder, { kind, odd, usual, readers }: Conflict): string {
  if (readers.length === 0) return UNREAD;
  const results = readers
    .filter(({ known }) => known)
    .flatMap(({ target, added }) => {
      const wrong = (kind === 'two-ids' ? [odd] : [odd, usual]).find(
        ({ content, id }) => ![id, undefined].includes(added.idOf(content)),
      );
      const result = wrong
        ? `${quote(wrong.content)} loads as ${kind === 'two-names' ? 'the new, untrained ' : ''}ID ${added.idOf(wrong.content)}`
        : `ID ${odd.id} is ${quote(added.contentOf(odd.id) ?? '')}`;
      return [{ target, result }];
    });
  const sentences = [...groupBy(results, ({ result }) => result)].map(
    ([result, same]) => `In ${nameTargets(same.map(({ target }) => target))}, ${result}.`,
  );
  const isOwnCode = readers.every(({ python }) => python?.isModelled === false);
  return (
    sentences.join(' ') ||
    (isOwnCode
      ? `Which one counts depends on the tokenizer's own code in ${folder.configName}.`
      : 'Loaders differ in which of the two they take, and the other gets a new, untrained ID.')
  );
}

function draft(folder: Folder, group: NonEmpty<Conflict>): Draft {
  const [conflict] = group;
  const { kind, odd, usual, readers } = conflict;
  const locate = kind === 'two-ids' ? idPlaceOf : placeOf;
  // A piece of a SentencePiece model cannot be underlined, but the entry that contradicts it can.
  const shown = [odd, usual].map(({ declarations }) => declarations.filter(({ file }) => !isBinary(file)));
  const places = mapAll(shown.find(hasItems) ?? odd.declarations, locate);
  const fact =
    kind === 'two-ids'
      ? `${quote(odd.content)} is ID ${odd.id} in ${whereIs(folder, odd)} but ${usual.id} in ${whereIs(folder, usual)}`
      : `ID ${odd.id} is ${quote(odd.content)} in ${whereIs(folder, odd)} but ${quote(usual.content)} in ${whereIs(folder, usual)}`;
  const remedy =
    readers.length === 0
      ? 'Make the files agree.'
      : kind === 'two-ids'
        ? 'Give it one ID everywhere.'
        : 'Use one name everywhere.';
  return {
    at: places[0],
    token: odd.content,
    others: group.flatMap((other) => [other.odd.content, other.usual.content]),
    severity: readers.some(({ known }) => known) ? 'error' : 'warning',
    message: `${fact}. ${outcome(folder, conflict)}${likewise(group.length - 1, 'token')} ${remedy}`,
    related: [
      ...usual.declarations.map((entry) => ({
        at: locate(entry),
        message: `Here ${quote(usual.content)} is ID ${usual.id}.`,
      })),
      ...alsoAt(places[0], places),
    ],
    fixes: fixesFor(folder, group),
  };
}

function fixesFor(folder: Folder, group: NonEmpty<Conflict>): Fix[] {
  const [{ kind, odd, usual, readers }] = group;
  const rename = (title: string, from: 'odd' | 'usual', to: 'odd' | 'usual'): Fix => ({
    title,
    plan: () => unifyNames(folder, new Map(group.map((conflict) => [conflict[from].content, conflict[to].content]))),
  });
  const finish = kind === 'two-names' ? [rename(`Finish the rename to ${quote(odd.content)}`, 'usual', 'odd')] : [];
  const isUsed = kind === 'two-names' && nameMentions(folder, odd.content).length > odd.declarations.length;
  if (readers.length === 0 && !isUsed && odd.declarations[0].kind !== 'vocabulary') {
    const { file } = odd.declarations[0];
    // Swapped entries are mended together, or each would collide with the other.
    const stale = conflictsOf(folder).filter(
      (other) => other.readers.length === 0 && other.odd.declarations[0].file === file,
    );
    const update = ({ odd: { declarations }, usual: { content, id } }: Conflict) =>
      declarations.map((entry) =>
        entry.content === content
          ? replace(idPlaceOf(entry), String(id))
          : respell(folder.textOf(entry.file), entry, content),
      );
    const isStale = (conflict: Conflict) =>
      isUntyped(folder, conflict.odd, conflict.kind === 'two-ids' ? 'id' : 'name');
    const updating: Fix = {
      title: `Update ${file} from the other files`,
      safe: stale.every(isStale),
      plan: () => ({
        edits: stale.flatMap(update),
        intent: { frees: stale.map((other) => other.odd.content), realigns: true },
      }),
    };
    const wasTyped = isNewName(folder, odd.content) || (!isStale(group[0]) && isPlaceholder(folder, usual.content));
    return wasTyped ? [...finish, updating] : [updating, ...finish];
  }
  if (kind === 'two-names') return [...finish, rename(`Undo the rename: keep ${quote(usual.content)}`, 'odd', 'usual')];
  const changes = () =>
    conflictsOf(folder)
      .filter((other) => other.kind === kind)
      .map((other) => ({ content: other.odd.content, id: other.odd.id, newId: other.usual.id }));
  const plan = () => ({
    edits: changeTokens(folder, changes(), (mention) => mention.kind === 'config'),
    intent: { frees: changes().map(({ content }) => content), realigns: true },
  });
  return [{ title: `Write the IDs of ${whereIs(folder, usual)}`, plan }];
}
