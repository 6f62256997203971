import {
  ADDITIONAL_LIST,
  DECODER_KEY,
  EXTRA_LIST,
  ROLES,
  type NameMention,
  type SpecialSetting,
} from '../formats/facts';
import type { Trainer } from '../formats/sentencepiece';
import type { ClassChoice } from './class-choice';
import type { Folder } from './folder';

/** A role's token. A class's default has no mention. */
export interface RoleToken {
  content: string;
  mention?: NameMention;
}

export interface Specials {
  /** By role, such as `eos`, in the order in which the loader adds them. */
  roles: Map<string, RoleToken>;
  /** The roles beyond the usual seven, such as `image`. */
  named: Map<string, RoleToken>;
  listed: NameMention[];
  /** The settings that the loader takes, of all that the files hold. */
  used: SpecialSetting[];
}

export const roleOfKey = (key: string): string => key.replace(/_token$/, '');

/** With `added_tokens_decoder` in the config, transformers opens neither added_tokens.json nor the map. */
export const hasDecoder = (folder: Folder): boolean => folder.setting('tokenizerConfig', DECODER_KEY) !== undefined;

type Settings = ReadonlyMap<string, SpecialSetting>;
const NONE: Settings = new Map();
const isRoleKey = (key: string): boolean => ROLES.some((role) => key === `${role}_token`);

export function chooseSpecials(
  folder: Folder,
  version: 'v4' | 'v5',
  choice: ClassChoice,
  trainer: Trainer | undefined,
): Specials {
  const config = folder.facts('tokenizerConfig')?.specials ?? NONE;
  const map = (!hasDecoder(folder) && folder.facts('specialTokensMap')?.specials) || NONE;
  const specials: Specials = { roles: new Map(), named: new Map(), listed: [], used: [] };
  const savedPad = folder.facts('tokenizer')?.mentions.findLast(({ kind }) => kind === 'padding') as
    NameMention | undefined;

  for (const role of ROLES) {
    const setting = map.get(`${role}_token`) ?? config.get(`${role}_token`);
    const mention = setting ? setting.tokens[0] : role === 'pad' && choice.padsAsSaved ? savedPad : undefined;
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

function othersInV5(config: Settings, map: Settings, fromPieces: boolean): (SpecialSetting | undefined)[] {
  const named = (settings: Settings) =>
    [...settings.values()].filter(({ key, shape }) => shape === 'token' && !isRoleKey(key));
  // The config's plain strings are set aside first; they come back last, and win.
  const isPlain = ({ tokens }: SpecialSetting) => !tokens[0]?.object;
  const plain = named(config).filter(isPlain);
  const objects = named(config)
    .filter((setting) => !isPlain(setting))
    .map((setting) => map.get(setting.key) ?? setting);
  const others = [...objects, ...named(map), ...plain];

  const inConfig = config.get(EXTRA_LIST) ?? config.get(ADDITIONAL_LIST);
  const inMap = map.get(EXTRA_LIST);
  const configList = inConfig?.shape === 'named' ? undefined : inConfig;
  const lists = !inMap
    ? [configList]
    : inMap.shape === 'list'
      ? [configList, inMap]
      : inMap.shape === 'named'
        ? []
        : [inMap];
  const namedExtras = [inConfig, inMap].filter((setting) => setting?.shape === 'named');
  // The map's own list is the last resort, and a SentencePiece model's special pieces replace it.
  return [...others, ...namedExtras, ...(lists.some(Boolean) || fromPieces ? lists : [map.get(ADDITIONAL_LIST)])];
}
