import { bestContent } from '../analysis/tokens/ids';
import { allMentions, declarationsOf, placeOf, pointedAt } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import { cursorAt, membersOf } from '../syntax/json/nodes';
import { type Place, touches } from '../text/span';

const MOST_UNDER_KEY = 20;

const isText = (folder: Folder, { file }: Place): boolean => folder.textFile(file) !== undefined;

/** Where a token is declared; for one that no table has, where it is named. */
export function placesOfToken(folder: Folder, content: string): Place[] {
  const declarations = declarationsOf(folder, content);
  return (declarations.length ? declarations : allMentions(folder, content))
    .map(placeOf)
    .filter((at) => isText(folder, at));
}

/** The token at an offset; on a key such as `eos_token_id`, those in its value. */
function tokensAt(folder: Folder, file: string, offset: number): string[] {
  const pointed = pointedAt(folder, file, offset);
  if (pointed) return pointed.content === undefined ? [] : [pointed.content];
  const facts = folder.factsOf(file);
  const { parent, node } = cursorAt(facts.root, offset);
  const value = membersOf(parent).find(({ key }) => key === node)?.value;
  return facts.mentions
    .filter(({ kind, entry }) => kind !== 'declaration' && value && touches(value, entry.start))
    .flatMap(({ content, id }) => (content !== undefined ? content : (bestContent(folder, id) ?? [])))
    .slice(0, MOST_UNDER_KEY);
}

export const definitions = (folder: Folder, file: string, offset: number): Place[] =>
  [...new Set(tokensAt(folder, file, offset))].flatMap((content) => placesOfToken(folder, content));

export function references(folder: Folder, file: string, offset: number, withDeclarations = true): Place[] {
  const content = pointedAt(folder, file, offset)?.content;
  const mentions = content === undefined ? [] : allMentions(folder, content);
  return mentions
    .filter(({ kind }) => withDeclarations || (kind !== 'declaration' && kind !== 'vocabulary'))
    .map(placeOf);
}
