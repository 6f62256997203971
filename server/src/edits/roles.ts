import { isPlaceholder } from '../analysis/placeholders/families';
import { decodedText } from '../analysis/tokens/decoded-text';
import { bestId, isDefinedToken, vocabularyOf } from '../analysis/tokens/ids';
import { idPlaceOf, mentionsIn } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import { slotsByContent } from '../folder/slots';
import {
  type Flags,
  FLAGS,
  hasName,
  MARKER_FLAGS,
  type NameMention,
  roleOfKey,
  ROLES,
  withDefaults,
} from '../formats/mention';
import type { LibraryLoad } from '../loaders/library-load';
import { loadsOf } from '../loaders/loads';
import { allRoles } from '../loaders/specials';
import { memberOf } from '../syntax/json/nodes';
import { setMembers } from '../syntax/json/splices';
import { type Edit, inFile, replace } from '../text/span';
import { isDelimited } from '../text/token-shape';
import { quote } from '../text/wording';
import { roleIdEdits } from './config-ids';
import { declareTokens } from './entries';
import { flagEdits, outsideOf } from './flags';
import { type Plan, Refusal } from './plan';
import { retargetPostProcessor, type Side } from './post-processor';
import { followMediaRole } from './processor';
import { requireToken } from './rename';
import { setSettings } from './settings';
import { respell } from './spelling';

const SIDE_OF_ROLE = new Map<string, Side>([
  ['bos', 'before'],
  ['cls', 'before'],
  ['eos', 'after'],
  ['sep', 'after'],
]);

/** Makes a role's mention name another token. An object takes that token's flags. */
export function repoint(folder: Folder, mention: NameMention, content: string, flags?: Flags): Edit[] {
  const { file, object } = mention;
  const text = folder.textOf(file);
  const written =
    object && flags
      ? FLAGS.filter((flag) => memberOf(object, flag)).map((flag): [string, boolean] => [flag, flags[flag]])
      : [];
  return [
    ...(mention.content === content ? [] : [respell(text, mention, content)]),
    ...(object ? inFile(file, setMembers(text, object, written)) : []),
  ];
}

/** A role passing from one token to another. */
interface Handover {
  role: string;
  content: string;
  /** Absent where no vocabulary tells it. */
  id: number | undefined;
  old: string | undefined;
}

export function setRole(folder: Folder, roleName: string, content: string): Plan {
  const role = roleOfKey(roleName);
  const { main, all } = loadsOf(folder);
  const known = [...new Set([...ROLES, ...main.specials.named.keys()])];
  if (!known.includes(role)) throw new Refusal(`${quote(roleName)} is no role. The roles are ${known.join(', ')}.`);
  requireToken(folder, content);
  if (!isDefinedToken(folder, content) && vocabularyOf(folder))
    throw new Refusal(
      `${quote(content)} is no token of this model, so it would get a new, untrained ID. Add it first.`,
    );

  const handover = { role, content, id: bestId(folder, content), old: new Map(allRoles(main)).get(role)?.content };
  // A former role that no table defines was appended only because it was the role.
  const former = all.flatMap(({ specials }) => specials.roles.get(role)?.content ?? []);
  return {
    edits: [...nameEdits(folder, handover), ...idEdits(folder, handover)],
    intent: { frees: former.filter((other) => !isDefinedToken(folder, other)), rewraps: SIDE_OF_ROLE.has(role) },
    notes: notesOn(folder, handover),
    objection: isOrdinary(folder, content)
      ? `${quote(decodedText(folder, content) ?? content)} is ordinary text. As the ${role} token it would become special, and decoding would drop it wherever it stands. Choose a placeholder, or add a token for the role.`
      : undefined,
  };
}

const isOrdinary = (folder: Folder, content: string): boolean =>
  !isDelimited(content) &&
  !isPlaceholder(folder, content) &&
  !loadsOf(folder).main.added.tokens.get(content)?.flags.special;

/** Every copy of the role names the token, and the token is special. */
function nameEdits(folder: Folder, { role, content }: Handover): Edit[] {
  const loaded = loadsOf(folder).main.added.tokens.get(content);
  const flags = { ...(loaded?.flags ?? withDefaults({ special: true })), special: true };
  const copies = mentionsIn(folder)
    .filter(hasName)
    .filter(({ kind, key }) => kind === 'role' && roleOfKey(key) === role);
  return [
    ...copies.flatMap((mention) => repoint(folder, mention, content, flags)),
    ...unwrittenRole(folder, role, content, copies),
    ...flagEdits(folder, content, { special: true }).filter(outsideOf(copies)),
  ];
}

/** The tables, the pipeline and the model's configs follow the role, by ID. */
function idEdits(folder: Folder, handover: Handover): Edit[] {
  const { role, content, id, old } = handover;
  if (id === undefined) return [];
  const isUndeclared = !slotsByContent(folder).has(content) && folder.tables.some(({ kind }) => kind !== 'added');
  const side = SIDE_OF_ROLE.get(role);
  const oldId = old === undefined ? undefined : bestId(folder, old);
  const isUsual = ROLES.some((usual) => usual === role);
  const wraps = side && old !== undefined && !keptByTwin(loadsOf(folder).main, role, old);
  return [
    ...(isUndeclared ? declareTokens(folder, [{ content, id, flags: MARKER_FLAGS }]) : []),
    ...(wraps ? retargetPostProcessor(folder, side, old, { content, id }) : []),
    ...followersOf(folder, handover).flatMap((mention) => [
      ...repoint(folder, mention, content),
      ...(mention.idAt ? [replace(idPlaceOf(mention), String(id))] : []),
    ]),
    ...(isUsual ? roleIdEdits(folder, role, id, oldId) : followMediaRole(folder, role, content, id, oldId)),
  ];
}

/** The places in tokenizer.json that go with a role: the saved padding, and the model's unknown token. */
function followersOf(folder: Folder, { role, content, old }: Handover): NameMention[] {
  const mentions = mentionsIn(folder).filter(hasName);
  if (role === 'pad') return mentions.filter(({ kind }) => kind === 'padding');
  if (role !== 'unk' || vocabularyOf(folder)?.idOf(content) === undefined) return [];
  return mentions.filter((mention) => mention.kind === 'model' && mention.content === old);
}

function notesOn(folder: Folder, { role, content, id }: Handover): string[] {
  const notes = [`The ${role} token is ${quote(content)}${id === undefined ? '' : `, ID ${id}`}.`];
  if (id === undefined && folder.nameOf('modelConfig'))
    notes.push(`Its ID is unknown, so ${role}_token_id in the model's configs is unchanged.`);
  const { vocabulary, python } = loadsOf(folder).v4;
  if (SIDE_OF_ROLE.has(role) && vocabulary?.format === 'sentencepiece' && python.wrapsBy === 'file')
    notes.push(`transformers 4 builds its post-processor from ${vocabulary.file}, and may go on adding the old token.`);
  if (role === 'unk' && (vocabulary?.format === 'sentencepiece' || vocabulary?.format === 'unigram'))
    notes.push(`${vocabulary.file} names its own unknown token, so unknown text may keep the old ID.`);
  return notes;
}

/** Where a class has cls and sep as well as bos and eos, those are what its post-processor adds. */
function keptByTwin({ specials }: LibraryLoad, role: string, old: string): boolean {
  const twin = role === 'bos' ? 'cls' : role === 'eos' ? 'sep' : '';
  return specials.roles.get(twin)?.content === old;
}

/** Writes the role where it is null, and into the config if no copy of it stands there. */
function unwrittenRole(folder: Folder, role: string, content: string, copies: NameMention[]): Edit[] {
  const key = `${role}_token`;
  const settingsFile = folder.nameOf('tokenizerConfig') ?? folder.nameOf('specialTokensMap') ?? folder.configName;
  const unset = folder.documents
    .filter(({ facts }) => facts.specials.get(key)?.tokens.length === 0)
    .map(({ name }) => name);
  const files = new Set([...unset, ...(copies.some(({ file }) => file === settingsFile) ? [] : [settingsFile])]);
  return [...files].flatMap((file) => setSettings(folder, file, [[key, content]]));
}
