import type { Folder } from '../../folder/folder';
import { FILE } from '../../formats/file-kinds';
import { isInSetting, type NameMention, roleOfKey } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { type LookedUpName, PROBED_MODELS } from '../../loaders/models/architectures';
import { get, stringOf } from '../../syntax/json/nodes';
import { entryOf, isDefined } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { bestId } from '../tokens/ids';

// A processor puts the tokens for images, video and audio into a text.

const PROCESSOR_KINDS = ['processorConfig', 'preprocessorConfig'] as const;

/** A token that a processor uses. Without a mention, its name stands in the processor's code. */
export interface ProcessorToken extends LookedUpName {
  /** Such as `image_token`. */
  key: string;
  content: string;
  mention?: NameMention;
}

export const hasProcessorFile = (folder: Folder): boolean => PROCESSOR_KINDS.some((kind) => folder.nameOf(kind));

/** The class of transformers that loads as the folder's processor; nothing for the model's own code. */
export function processorClass(folder: Folder): string | undefined {
  const kinds = [...PROCESSOR_KINDS, 'tokenizerConfig', 'modelConfig'] as const;
  if (kinds.some((kind) => get(folder.setting(kind, 'auto_map'), 'AutoProcessor'))) return undefined;

  const named = kinds.map((kind) => stringOf(folder.setting(kind, 'processor_class'))).find(isDefined);
  const name = named ?? entryOf(PROBED_MODELS.processorByType, folder.modelType);
  return name !== undefined && Object.hasOwn(PROBED_MODELS.processors, name) ? name : undefined;
}

/** Those that its class has a name for, and all others that the files name by a key. */
export const processorTokens = memoize((folder: Folder): ProcessorToken[] => {
  const written = PROCESSOR_KINDS.flatMap((kind) => folder.facts(kind)?.mentions.filter(isInSetting) ?? []);
  const { named } = loadsOf(folder).main.specials;

  const lookedUp = Object.entries(PROBED_MODELS.processors[processorClass(folder) ?? ''] ?? {}).flatMap(
    ([content, how]) => {
      const key = how.parameter ?? how.role ?? how.attribute;
      if (key === undefined) return [];
      const parameter = written.find(
        (mention) => mention.key === how.parameter && mention.file === FILE.processorConfig,
      );
      const mention = named.get(roleOfKey(how.role ?? ''))?.mention ?? parameter;
      return [{ ...how, key, content: mention?.content ?? content, mention }];
    },
  );
  const others = [
    ...[...named].map(([role, token]) => ({ key: `${role}_token`, ...token })),
    ...written.map((mention) => ({ key: mention.key, content: mention.content, mention })),
  ];
  return [...lookedUp, ...others.filter(({ key }) => !lookedUp.some((token) => token.key === key))];
});

/** Some processors expand an image into patch tokens, and the model then looks for those. */
export const isPatchToken = (folder: Folder, id: number): boolean =>
  processorTokens(folder).some(({ key, content }) => /patch|context/.test(key) && bestId(folder, content) === id);
