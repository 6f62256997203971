import { isPatchToken, processorClass, processorTokens } from '../analysis/processors/processor';
import { idPlaceOf, mentionsIn } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import { hasName } from '../formats/mention';
import { type Edit, replace } from '../text/span';
import { quote } from '../text/wording';
import { Refusal } from './plan';
import { setSettings } from './settings';
import { respell } from './spelling';

/** Tells the processor the new names of the tokens that it would look up under those in its code. */
export function renamesForProcessor(folder: Folder, renames: ReadonlyMap<string, string>): Edit[] {
  const file = folder.nameOf('processorConfig');
  const settings = processorTokens(folder)
    .filter(({ mention, content }) => !mention && renames.has(content))
    .map(({ content, parameter, role }): [string, unknown] => {
      if (parameter && file) return [parameter, renames.get(content)];
      const way = role ? ` To rename it, first set "${role}" to it in ${folder.configName}.` : '';
      throw new Refusal(
        `${processorClass(folder)} looks ${quote(content)} up by its name, and would not find it under another.${way}`,
      );
    });
  return file ? setSettings(folder, file, settings) : [];
}

/** The processor's settings and the model's IDs that go with a role such as `image`. */
export function followMediaRole(
  folder: Folder,
  role: string,
  content: string,
  id: number,
  oldId: number | undefined,
): Edit[] {
  const ofRole = mentionsIn(folder).filter(({ key }) => key?.replace(/_(id|index)$/, '') === `${role}_token`);
  const names = ofRole.filter(hasName).filter((mention) => mention.kind === 'processor' && mention.content !== content);
  // In some models the ID under this key is that of a patch token, which is not the role's.
  const ids = ofRole.filter(
    (mention) =>
      mention.kind === 'config' && mention.id !== id && (mention.id === oldId || !isPatchToken(folder, mention.id)),
  );
  return [
    ...names.map((mention) => respell(folder.textOf(mention.file), mention, content)),
    ...ids.map((mention) => replace(idPlaceOf(mention), String(id))),
  ];
}
