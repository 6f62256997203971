import type { Folder } from '../model/folder';
import { allMentions, declarationsOf, placeOf, pointedAt } from '../model/mentions';
import type { Place } from '../text/span';

const isText = (folder: Folder, { file }: Place): boolean => folder.file(file)?.kind !== 'sentencePiece';

/** Where a token is declared; for one that no table has, where it is named. */
export function placesOfToken(folder: Folder, content: string): Place[] {
  const declarations = declarationsOf(folder, content);
  return (declarations.length ? declarations : allMentions(folder, content))
    .map(placeOf)
    .filter((at) => isText(folder, at));
}

export function definitions(folder: Folder, file: string, offset: number): Place[] {
  const content = pointedAt(folder, file, offset)?.content;
  return content === undefined ? [] : placesOfToken(folder, content);
}

export function references(folder: Folder, file: string, offset: number, withDeclarations = true): Place[] {
  const content = pointedAt(folder, file, offset)?.content;
  const mentions = content === undefined ? [] : allMentions(folder, content);
  return mentions
    .filter(({ kind }) => withDeclarations || (kind !== 'declaration' && kind !== 'vocabulary'))
    .map(placeOf);
}
