import type { Folder } from '../../folder/folder';
import { configListsTokens } from '../../folder/slots';
import type { SpecialSetting, Trainer } from '../../formats/facts';
import { ADDITIONAL_LIST, EXTRA_LIST, hasName, roleOfKey, ROLES } from '../../formats/mention';
import type { Specials } from '../specials';
import type { ClassChoice, Version } from './class-choice';

type Settings = ReadonlyMap<string, SpecialSetting>;
const NONE: Settings = new Map();
const isRoleKey = (key: string): boolean => ROLES.some((role) => key === `${role}_token`);

const savedPad = (folder: Folder) =>
  folder
    .facts('tokenizer')
    ?.mentions.filter(hasName)
    .findLast(({ kind }) => kind === 'padding');

export function chooseSpecials(
  folder: Folder,
  version: Version,
  choice: ClassChoice,
  trainer: Trainer | undefined,
): Specials {
  const config = folder.facts('tokenizerConfig')?.specials ?? NONE;
  const map = (!configListsTokens(folder) && folder.facts('specialTokensMap')?.specials) || NONE;
  const specials: Specials = { roles: new Map(), named: new Map(), listed: [], used: [] };

  for (const role of ROLES) {
    const setting = map.get(`${role}_token`) ?? config.get(`${role}_token`);
    const mention = setting ? setting.tokens[0] : role === 'pad' && choice.padsAsSaved ? savedPad(folder) : undefined;
    const content = setting || mention ? mention?.content : (choice.generic ? trainer : choice)?.roles?.[role];
    if (setting) specials.used.push(setting);
    if (content) specials.roles.set(role, { content, mention });
  }
  for (const setting of version === 'v4' ? othersInV4(config, map) : othersInV5(config, map, trainer !== undefined)) {
    if (!setting) continue;
    specials.used.push(setting);
    for (const mention of setting.tokens) {
      if (mention.kind === 'list') specials.listed.push(mention);
      else specials.named.set(roleOfKey(mention.key), { content: mention.content, mention });
    }
  }
  return specials;
}

function othersInV4(config: Settings, map: Settings): (SpecialSetting | undefined)[] {
  const inMap = map.get(ADDITIONAL_LIST);
  const joined = !inMap || inMap.shape === 'list';
  return [joined ? config.get(ADDITIONAL_LIST) : undefined, inMap, map.get(EXTRA_LIST) ?? config.get(EXTRA_LIST)];
}

const othersInV5 = (config: Settings, map: Settings, fromPieces: boolean): (SpecialSetting | undefined)[] => [
  ...namedRolesInV5(config, map),
  ...extrasInV5(config, map, fromPieces),
];

/** Keys such as `image_token`. Of two that name one role, the later wins. */
function namedRolesInV5(config: Settings, map: Settings): SpecialSetting[] {
  const namedIn = (settings: Settings) =>
    [...settings.values()].filter(({ key, shape }) => shape === 'token' && !isRoleKey(key));
  const isObject = ({ tokens }: SpecialSetting) => tokens[0]?.object !== undefined;
  const objects = namedIn(config)
    .filter(isObject)
    .map((setting) => map.get(setting.key) ?? setting);
  // The config's plain strings are set aside first; they come back last, and win.
  const strings = namedIn(config).filter((setting) => !isObject(setting));
  return [...objects, ...namedIn(map), ...strings];
}

/** The extra special tokens: those with names, and then the lists. */
function extrasInV5(config: Settings, map: Settings, fromPieces: boolean): (SpecialSetting | undefined)[] {
  const inConfig = config.get(EXTRA_LIST) ?? config.get(ADDITIONAL_LIST);
  const inMap = map.get(EXTRA_LIST);
  const isNamed = (setting: SpecialSetting | undefined) => setting?.shape === 'named';
  // A list in the map joins the config's. Anything else there replaces it.
  const keepsConfigList = !inMap || inMap.shape === 'list';
  const lists = [keepsConfigList ? inConfig : undefined, inMap].filter((setting) => setting && !isNamed(setting));
  // The map's own list is the last resort, and a SentencePiece model's special pieces replace it.
  const lastResort = lists.length > 0 || fromPieces ? undefined : map.get(ADDITIONAL_LIST);
  return [...[inConfig, inMap].filter(isNamed), ...lists, lastResort];
}
