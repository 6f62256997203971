// Half a rename leaves one token under two names.
import { Folder } from '../../folder/folder';
import type { NameMention } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { memoize } from '../../text/keeping';
import { isBarred } from '../../text/token-shape';
import { sampleChat } from '../chat/sample-chat';
import { sampledTemplate } from '../chat/sampler';
import { SAID, TWO_TURNS } from '../chat/samples';
import { printedStrayMarkers, strayMarkers } from '../chat/stray-markers';
import { isPlaceholder, tokensInUse } from '../placeholders/families';
import { conflictsOf } from './conflicts';
import { isDefinedToken } from './ids';

/** The two names that the config and the map give a role, for each role on which they differ. */
export const roleConflicts = memoize((folder: Folder): { key: string; inConfig: NameMention; inMap: NameMention }[] => {
  const config = folder.facts('tokenizerConfig');
  const map = folder.facts('specialTokensMap');
  if (!config?.whole || !map?.whole) return [];
  return [...config.specials.values()].flatMap(({ key, shape, tokens: [inConfig] }) => {
    const inMap = map.specials.get(key)?.tokens[0];
    const differ = shape === 'token' && inConfig?.content && inMap?.content && inConfig.content !== inMap.content;
    return differ ? [{ key, inConfig, inMap }] : [];
  });
});

/** The names to which two tables give one ID, or two IDs. Whatever else uses them waits for that finding. */
export const contestedNames = memoize(
  (folder: Folder): Set<string> =>
    new Set(conflictsOf(folder).flatMap(({ odd, usual }) => [odd.content, usual.content])),
);

/** For a name that is no token: the token that the other file gives the same role. */
export const rivalInRole = (folder: Folder, name: string): string | undefined =>
  roleConflicts(folder)
    .map(({ inConfig, inMap }) => [inConfig.content, inMap.content])
    .find((names) => names.includes(name))
    ?.find((other) => other !== name && isDefinedToken(folder, other));

/**
 * For the only marker of a template that is no token: the one marker that the template never prints, and whose ID is
 * next to that of one that it does. The EOS token goes before others.
 */
export function rivalInTemplate(folder: Folder, name: string): string | undefined {
  const { known, main } = loadsOf(folder);
  if (!known || !isBarred(name)) return undefined;
  const isOther = ({ content }: { content: string }) => content !== name;
  if (strayMarkers(folder).some(isOther) || printedStrayMarkers(folder).some(isOther)) return undefined;
  const printed = new Set(sampleChat(folder)?.markers.map(({ content }) => content));
  const eos = main.specials.roles.get('eos')?.content;
  const unprinted = [...printed]
    .flatMap((content) => known.added.idOf(content) ?? [])
    .flatMap((id) => [known.added.contentOf(id - 1) ?? '', known.added.contentOf(id + 1) ?? ''])
    .filter((content) => isBarred(content) && !printed.has(content) && !isPlaceholder(folder, content));
  const closesReply = sampledTemplate(folder)?.sampler.after(SAID.nextReply, TWO_TURNS)?.trimStart().startsWith(name);
  const [rival, ...more] = new Set(
    unprinted.filter((content) => (closesReply ? content === eos : !tokensInUse(folder).has(content))),
  );
  return more.length === 0 ? rival : undefined;
}
