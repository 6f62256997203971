// What is kept of a sound folder, to compare a later edit by hand with.
import { Folder } from '../../folder/folder';
import { type Earlier, settingKey } from '../../folder/history';
import { slotsOf } from '../../folder/slots';
import { isReadInFull } from '../../formats/facts';
import { formatOf } from '../../formats/file-kinds';
import type { Mention } from '../../formats/mention';
import { groupBy } from '../../text/collections';
import { familiesOf } from '../placeholders/families';
import { isInOrder } from '../placeholders/numbering';
import { conflictsOf } from '../tokens/conflicts';
import { duplicatesOf } from '../tokens/duplicates';
import { usesIn } from '../tokens/mentions';
import { gapsOf, shiftsOf } from '../tokens/shifts';
import { slipsOf } from './find-slips';

/** No table is at fault, and every family of placeholders is in order. */
function tokensAreSound(folder: Folder): boolean {
  const { texts, ids, listed } = duplicatesOf(folder);
  const faults = [texts, ids, listed, conflictsOf(folder), gapsOf(folder), shiftsOf(folder), slipsOf(folder)];
  return (
    folder.documents.every(({ kind, facts }) => !formatOf(kind)?.marksFolder || isReadInFull(facts)) &&
    faults.every(({ length }) => length === 0) &&
    familiesOf(folder).every(({ members }) => isInOrder(members))
  );
}

function settingsOf(folder: Folder): Earlier['settings'] {
  const uses = usesIn(folder).filter(({ kind }) => kind === 'role' || kind === 'list' || kind === 'config');
  const valuesOf = (mentions: Mention[]) => mentions.flatMap(({ content, id }) => content ?? id ?? []);
  return new Map([...groupBy(uses, settingKey)].map(([key, mentions]) => [key, valuesOf(mentions)]));
}

/** Plain data, which holds on to no file. Nothing if the tokens are not sound. */
export function soundTokensOf(folder: Folder): Earlier | undefined {
  if (!tokensAreSound(folder)) return undefined;
  const tokens = slotsOf(folder).map(({ content, id, declarations }) => ({
    content,
    id,
    flags: declarations[0].flags,
  }));
  return {
    byContent: new Map(tokens.map((token) => [token.content, token])),
    byId: new Map(tokens.map((token) => [token.id, token])),
    settings: settingsOf(folder),
  };
}
