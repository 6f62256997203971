import type { Folder } from '../../folder/folder';
import { slotsByContent } from '../../folder/slots';
import { listsIn } from '../../formats/facts';
import type { NameMention } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { groupBy, isDefined } from '../../text/collections';
import { tokensInUse } from '../placeholders/families';
import { splitNumber } from '../placeholders/placeholder-names';
import { doubtfulPositions, isMemberName, type Lineup, namesMeant } from './family-names';
import type { Ledger } from './ledger';
import type { Slip } from './slip';

/** The placeholders that were mistyped in a list of special tokens, where positions stand in for IDs. */
export function findListSlips(ledger: Ledger): Slip[] {
  const lists = ledger.folder.documents.flatMap(({ facts }) => listsIn(facts));
  return lists.flatMap(({ tokens }) =>
    lineupsIn(ledger.folder, tokens).flatMap((lineup) => slipsIn(ledger, tokens, lineup)),
  );
}

function slipsIn(ledger: Ledger, tokens: NameMention[], lineup: Lineup): Slip[] {
  const { folder } = ledger;
  const listed = groupBy(tokens, ({ content }) => content);
  const taken = new Set(listed.keys());
  const isDeclared = (content: string) => ledger.named(content).length > 0;
  const tablesHaveFamily = tokens.some(
    ({ content }) => isMemberName(lineup, content) && slotsByContent(folder).has(content),
  );
  return doubtfulPositions(lineup).flatMap((position): Slip[] => {
    const mention = tokens[position];
    const names = mention ? namesMeant(lineup, position, mention.content) : [];
    const name = names.find((one) => !taken.has(one) && (!tablesHaveFamily || isDeclared(one)));
    if (!mention || name === undefined) return [];
    const twin = listed.get(mention.content)?.find((other) => other !== mention);
    // A line that was doubled leaves no number out. It only has room for another at either end of the family.
    const isAtEnd = [lineup.members[0], lineup.members.at(-1)].some((member) => member?.position === position);
    if (twin && isAtEnd && !tablesHaveFamily && [tokens[position - 1], tokens[position + 1]].includes(twin)) return [];
    // After the first, several lines may be gone. It is what tells where the numbers start.
    const numberOf = (content: string) => Number(splitNumber(content, folder.configuration)?.digits);
    if (position === lineup.members[0]?.position && !twin && numberOf(mention.content) < numberOf(name)) return [];
    if (!twin && (isDeclared(mention.content) || tokensInUse(folder).has(mention.content))) return [];
    taken.add(name);
    const inListAlone = isMemberName(lineup, mention.content) ? 'misnumbered' : 'misspelt';
    const symptom = twin ? 'repeated-name' : tablesHaveFamily && loadsOf(folder).known ? 'undefined' : inListAlone;
    const meant = { content: name, id: undefined };
    return [{ field: 'name', places: [mention], meant, symptom, evidence: 'family', witness: twin }];
  });
}

function lineupsIn(folder: Folder, tokens: NameMention[]): Lineup[] {
  const numbered = tokens
    .map(({ content }, position) => {
      const name = splitNumber(content, folder.configuration);
      return name && { ...name, position, pinned: false };
    })
    .filter(isDefined);
  const groups = [...groupBy(numbered, ({ pattern }) => pattern).values()].filter((members) => members.length > 1);
  return groups.map((members) => ({ prefix: members[0].prefix, suffix: members[0].suffix, members }));
}
