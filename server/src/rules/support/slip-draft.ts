import { familyOf, isFree } from '../../analysis/placeholders/families';
import { asMeant, slipsOf, withoutSlips } from '../../analysis/slips/find-slips';
import { type Evidence, isCertain, type Slip } from '../../analysis/slips/slip';
import { isReadBy } from '../../analysis/tokens/conflicts';
import { isUntyped } from '../../analysis/tokens/earlier';
import { idPlaceOf, placeOf, tableLabel } from '../../analysis/tokens/mentions';
import { takeBack } from '../../edits/take-back';
import { unifyNames } from '../../edits/unify-names';
import type { Folder } from '../../folder/folder';
import { slotsById } from '../../folder/slots';
import type { NameMention } from '../../formats/mention';
import type { LibraryLoad } from '../../loaders/library-load';
import { loadsOf } from '../../loaders/loads';
import { nameTargets } from '../../loaders/targets';
import { groupBy } from '../../text/collections';
import { type Place, place } from '../../text/span';
import { idRange, quote } from '../../text/wording';
import type { Draft, Fix, Related } from '../rule';
import { filling } from './gap-fixes';
import { layoutFix, renumbering } from './placeholder-fixes';
import { alsoAt } from './reporting';

/** One slip as a finding: on the mistyped value, with the fix that takes it back first. */
export function slipDraft(folder: Folder, slip: Slip): Draft {
  const { field, places, witness, rival, symptom } = slip;
  const locate = field === 'id' ? idPlaceOf : placeOf;
  const at = locate(places[0]);
  const readers = loadsOf(folder).targeted.filter((load) => places.some((mention) => isReadBy(folder, load, mention)));
  const isUnread = symptom === 'conflict' && readers.length === 0;
  const isHarmless =
    (symptom === 'conflict' && !readers.some(({ known }) => known)) || (symptom === 'repeated-name' && !places[0].idAt);
  const other: Related[] =
    rival && rival.places[0] !== places[0]
      ? [{ at: locate(rival.places[0]), message: 'Or this one is mistyped.', sameFault: true }]
      : witness
        ? [{ at: locate(witness), message: witnessed(witness), sameFault: slip.orClaim }]
        : [];
  return {
    at,
    token: places[0].content,
    others: [slip.meant.content, ...(witness ? [witness.content] : [])],
    severity: isHarmless ? 'warning' : undefined,
    message: [fact(folder, slip), isUnread ? UNREAD : effect(slip, readers), remedy(slip)].filter(Boolean).join(' '),
    related: [...other, ...alsoAt(at, places.map(locate))],
    fixes: fixesFor(folder, slip, isUnread),
  };
}

export const UNREAD = 'Your loaders do not read that copy, but other tools do.';

const witnessed = ({ content, id }: NameMention): string =>
  id === undefined ? `${quote(content)} stands here.` : `Here ${quote(content)} is ID ${id}.`;

const ID_EVIDENCE: Partial<Record<Evidence, string>> = {
  earlier: 'until this edit it had',
  family: 'the placeholders around it call for',
  lines: 'the entries around it call for',
};

function fact(folder: Folder, { field, places: [entry], meant, symptom, evidence, witness }: Slip): string {
  const name = quote(entry.content);
  const label = tableLabel(folder, entry);
  const elsewhere = witness && tableLabel(folder, witness);
  if (field === 'id') {
    if (witness?.content === entry.content)
      return `${name} is ID ${entry.id} in ${label} but ${witness.id} in ${elsewhere}.`;
    const place = `${ID_EVIDENCE[evidence] ?? 'no token has'} ID ${meant.id}`;
    return witness
      ? `ID ${entry.id} is given to both ${quote(witness.content)} and ${name} in ${label}, though ${place}.`
      : `${name} is written as ID ${entry.id}, but ${place}.`;
  }
  const wanted = quote(meant.content);
  if (symptom === 'repeated-name') return `${name} stands twice in ${label}, here in the place of ${wanted}.`;
  if (symptom === 'conflict') return `ID ${entry.id} is ${name} in ${label} but ${wanted} in ${elsewhere}.`;
  if (evidence === 'use') return `ID ${entry.id} is ${name}, which nothing uses, but ${elsewhere} names ${wanted}.`;
  if (evidence === 'merge') return `No merge makes or uses ${name}, but several need ${wanted}, which ${label} lacks.`;
  if (evidence === 'earlier') return `${name} looks mistyped: until this edit it was ${wanted}.`;
  return symptom === 'misnumbered'
    ? `${name} is out of order: the placeholders around it call for ${wanted}.`
    : `${name} looks mistyped: the placeholders around it call for ${wanted}.`;
}

const EFFECTS: Record<Slip['symptom'], string> = {
  'repeated-id': 'Loaders drop one of the two, or give it another ID.',
  'repeated-name': 'Loaders keep only one of the two, so a token is lost.',
  conflict: '',
  gap: 'Loaders number added tokens by their order and without gaps, so it does not load as written.',
  shift: 'It does not load as written.',
  misnumbered: 'It loads as written, and a new name keeps its ID.',
  misspelt: 'It loads as written, so it is no longer one of the free placeholders.',
  undefined: 'That name is no token, so it gets a new, untrained ID or falls into pieces.',
  merge: 'So loading fails.',
};

/** Where the loaders put the token, if that is not where it is written. */
function effect({ field, places: [entry], meant, symptom }: Slip, readers: LibraryLoad[]): string {
  if (symptom === 'repeated-id' && entry.kind === 'vocabulary')
    return 'They share one row of weights, and decoding picks either.';
  if (symptom === 'undefined' && entry.kind === 'list') return 'It is no token yet, so it gets a new, untrained ID.';
  if (symptom !== 'conflict' && symptom !== 'shift') return EFFECTS[symptom];
  const results = readers
    .filter(({ known }) => known)
    .flatMap(({ target, added }) => {
      const moved = [entry.content, meant.content].find((content) => (added.idOf(content) ?? entry.id) !== entry.id);
      const row = field === 'name' ? 'the new, untrained ' : '';
      return moved === undefined ? [] : [{ target, result: `${quote(moved)} loads as ${row}ID ${added.idOf(moved)}` }];
    });
  const sentences = [...groupBy(results, ({ result }) => result)].map(
    ([result, same]) => `In ${nameTargets(same.map(({ target }) => target))}, ${result}.`,
  );
  return sentences.join(' ') || (entry.kind === 'vocabulary' ? 'The vocabulary decides, so it loads as mistyped.' : '');
}

function remedy({ field, meant, rival, orGap, orClaim }: Slip): string {
  if (orClaim) return 'It is mistyped, or a new token is to have that ID: choose the fix that you meant.';
  if (rival) return 'Another repair is just as small: choose the fix that you meant.';
  if (orGap)
    return `It is mistyped, or ${idRange(orGap.first, orGap.last)} got deleted: choose the fix that you meant.`;
  return field === 'id' ? `Write ${meant.id}.` : `Did you mean ${quote(meant.content)}?`;
}

function fixesFor(folder: Folder, slip: Slip, isUnread: boolean): Fix[] {
  const { field, rival, orGap, orClaim } = slip;
  const [{ content, id = NaN }] = slip.places;
  const writing = (one: Slip): Fix => {
    const value = field === 'id' ? String(one.meant.id) : quote(one.meant.content);
    const where = rival ? whereAmong(one, [slip, rival]) : orClaim ? ` for ${quote(one.meant.content)}` : '';
    return {
      title: `Write ${value}${where}`,
      safe: isCertain(slip) && isUnread && isUntyped(folder, { content, id }, field),
      at: entryPlace(one.places[0]),
      plan: () => takeBack(folder, [one]),
    };
  };
  // What else the files may mean, if this is no slip.
  const asWritten = withoutSlips(
    folder,
    slipsOf(folder).filter((other) => other !== slip),
  );
  if (isCertain(slip)) return [writing(slip), ...wider(folder, asWritten, slip)];
  const fills = orGap ? filling(asWritten, [orGap]) : [];
  // Of two repairs of one size, the one that moves no ID comes first.
  const choices =
    orGap && orGap.first === orGap.last
      ? [...fills, { ...writing(slip), at: undefined }]
      : [writing(slip), ...(rival ? [writing(rival)] : []), ...fills, ...(orGap ? [] : wider(folder, asWritten, slip))];
  return choices.map((fix) => ({ ...fix, onRequest: true }));
}

const entryPlace = ({ file, entry }: NameMention): Place => place(file, entry);

/** What tells one of two rivals from the other in a title. */
function whereAmong({ places: [entry] }: Slip, rivals: Slip[]): string {
  const entries = rivals.map(({ places }) => places[0]);
  if (entries.some(({ file }) => file !== entry.file)) return ` in ${entry.file}`;
  if (entries.some(({ content }) => content !== entry.content)) return ` for ${quote(entry.content)}`;
  return entries.some(({ id }) => id !== entry.id) ? ` at ID ${entry.id}` : '';
}

/** The larger edits that also end the fault. */
function wider(folder: Folder, asWritten: Folder, slip: Slip): Fix[] {
  const { field, places, meant, symptom, witness, rival } = slip;
  const [{ content, id }] = places;
  if (field === 'name' && symptom === 'conflict') {
    const plan = () => unifyNames(folder, new Map([[meant.content, content]]));
    return rival ? [] : [{ title: `Finish the rename to ${quote(content)}`, plan }];
  }
  const isOfFamily = familyOf(asMeant(folder), meant.content) !== undefined;
  if (isOfFamily && !slip.orClaim)
    return symptom === 'conflict' || symptom === 'undefined' ? [] : [renumbering(folder)];
  if (field === 'name' || id === undefined) return [];

  // A named token may keep the ID that is written, where a placeholder can give way.
  const sharers = slotsById(folder).get(id) ?? [];
  const named = isOfFamily ? witness?.content : content;
  const placeholder = sharers.find((slot) => isFree(folder, slot.content));
  if (named === undefined || !placeholder) return [];
  const title = `Put ${quote(named)} in the place of ${quote(placeholder.content)}`;
  const claim = layoutFix(asWritten, title, { placed: new Map([[named, id]]), grows: false });
  return [{ ...claim, at: slip.orClaim && witness ? entryPlace(witness) : undefined }];
}
