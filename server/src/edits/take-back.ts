import type { Slip } from '../analysis/slips/slip';
import { idPlaceOf } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import type { NameMention } from '../formats/mention';
import { replace } from '../text/span';
import type { Plan } from './plan';
import { respell } from './spelling';

/** Writes what was meant in the places that were mistyped, and nothing else. */
export function takeBack(
  folder: Folder,
  slips: Slip[],
  isWanted: (mention: NameMention) => boolean = () => true,
): Plan {
  const edits = slips.flatMap(({ field, places, meant }) =>
    places
      .filter(isWanted)
      .map((mention) =>
        field === 'id'
          ? replace(idPlaceOf(mention), String(meant.id))
          : respell(folder.textOf(mention.file), mention, meant.content),
      ),
  );
  const frees = slips.flatMap(({ places, meant }) => [places[0].content, meant.content]);
  return { edits, intent: { frees, realigns: true, rewraps: true } };
}
