import { FLAGS, hasName, ROLES, withDefaults, type Flags, type NameMention } from '../formats/facts';
import { memberOf } from '../json/nodes';
import { setMembers } from '../json/splices';
import type { Folder } from '../model/folder';
import { allRoles, loadsOf, mainLoad, type Load } from '../model/load';
import { idPlaceOf, mentionsIn } from '../model/mentions';
import { bestId, isDefinedToken, slotsByContent, vocabularyOf } from '../model/slots';
import { roleOfKey } from '../model/special-choice';
import { inFile, replace, type Edit } from '../text/span';
import { quote } from '../text/wording';
import { roleIdEdits } from './config-ids';
import { declareTokens, MARKER_FLAGS } from './entries';
import { flagEdits, outsideOf } from './flags';
import { Refusal, type Plan } from './plan';
import { retargetPostProcessor, type Side } from './post-processor';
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

export function setRole(folder: Folder, roleName: string, content: string): Plan {
  const role = roleOfKey(roleName);
  const load = mainLoad(folder);
  const known = [...new Set([...ROLES, ...load.specials.named.keys()])];
  if (!known.includes(role)) throw new Refusal(`${quote(roleName)} is no role. The roles are ${known.join(', ')}.`);
  requireToken(folder, content);
  const id = bestId(folder, content);
  if (!isDefinedToken(folder, content) && vocabularyOf(folder))
    throw new Refusal(`${quote(content)} is in no table, so it would get a new, untrained ID. Add it first.`);

  const old = new Map(allRoles(load)).get(role)?.content;
  const flags = { ...(load.added.tokens.get(content)?.flags ?? withDefaults({ special: true })), special: true };
  const mentions = mentionsIn(folder).filter(hasName);
  const copies = mentions.filter(({ kind, key }) => kind === 'role' && roleOfKey(key) === role);
  const edits = [
    ...copies.flatMap((mention) => repoint(folder, mention, content, flags)),
    ...unwrittenRole(folder, role, content, copies),
    ...flagEdits(folder, content, { special: true }).filter(outsideOf(copies)),
  ];
  if (id !== undefined) {
    const declares = !slotsByContent(folder).has(content) && folder.tables.some(({ kind }) => kind !== 'added');
    const side = SIDE_OF_ROLE.get(role);
    const inVocabulary = vocabularyOf(folder)?.idOf(content) !== undefined;
    const followers = mentions.filter((mention) =>
      role === 'pad'
        ? mention.kind === 'padding'
        : role === 'unk' && inVocabulary && mention.kind === 'model' && mention.content === old,
    );
    edits.push(
      ...(declares ? declareTokens(folder, [{ content, id, flags: MARKER_FLAGS }]) : []),
      ...(side && old !== undefined && !keptByTwin(load, role, old)
        ? retargetPostProcessor(folder, side, old, { content, id })
        : []),
      ...followers.flatMap((mention) => [
        ...repoint(folder, mention, content),
        ...(mention.idAt ? [replace(idPlaceOf(mention), String(id))] : []),
      ]),
      ...roleIdEdits(folder, role, id, old === undefined ? undefined : bestId(folder, old)),
    );
  }
  // A former role that no table defines was appended only because it was the role.
  const former = loadsOf(folder)
    .flatMap(({ specials }) => specials.roles.get(role)?.content ?? [])
    .filter((other) => !isDefinedToken(folder, other));
  const notes = [`The ${role} token is ${quote(content)}${id === undefined ? '' : `, ID ${id}`}.`];
  if (id === undefined && folder.nameOf('modelConfig'))
    notes.push(`Its ID is unknown, so ${role}_token_id in the model's configs is unchanged.`);
  const builder = loadsOf(folder).find(
    (other) => other.choice.name && other.vocabulary?.format === 'sentencepiece' && other.target === 'v4',
  );
  if (builder && SIDE_OF_ROLE.has(role) && !builder.choice.wraps) {
    notes.push(
      `transformers 4 builds its post-processor from ${builder.vocabulary!.file}, and may go on adding the old token.`,
    );
  }
  return { edits, intent: { frees: former, rewraps: SIDE_OF_ROLE.has(role) }, notes };
}

/** Where a class has cls and sep as well as bos and eos, those are what its post-processor adds. */
function keptByTwin({ specials }: Load, role: string, old: string): boolean {
  const twin = role === 'bos' ? 'cls' : role === 'eos' ? 'sep' : '';
  return specials.roles.get(twin)?.content === old;
}

/** Writes the role where it is null, and into the config if no copy of it stands there. */
function unwrittenRole(folder: Folder, role: string, content: string, copies: NameMention[]): Edit[] {
  const key = `${role}_token`;
  const home = folder.nameOf('tokenizerConfig') ?? folder.nameOf('specialTokensMap') ?? folder.configName;
  const unset = folder.documents
    .filter(({ facts }) => facts.specials.get(key)?.tokens.length === 0)
    .map(({ name }) => name);
  const files = new Set([...unset, ...(copies.some(({ file }) => file === home) ? [] : [home])]);
  return [...files].flatMap((file) => setSettings(folder, file, [[key, content]]));
}
