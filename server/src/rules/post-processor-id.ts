import { bestId, isDefinedToken } from '../analysis/tokens/ids';
import { idPlaceOf, placeOf } from '../analysis/tokens/mentions';
import { shiftsAreExplained, shiftsOf } from '../analysis/tokens/shifts';
import { declareInPostProcessor, retargetPostProcessor } from '../edits/post-processor';
import type { Folder } from '../folder/folder';
import { hasId, hasName } from '../formats/mention';
import type { Pipeline } from '../formats/pipeline/pipeline';
import type { LibraryLoad } from '../loaders/library-load';
import { loadsOf } from '../loaders/loads';
import { uniqueBy } from '../text/collections';
import { replace } from '../text/span';
import { quote } from '../text/wording';
import type { Draft, Rule } from './rule';
import { type Fix } from './rule';

export const postProcessorId: Rule = {
  name: 'post-processor-id',
  severity: 'error',
  when: "The post-processor writes a token under a wrong ID, or its template uses a token that it does not declare. That it adds another token than the role's, or that the saved padding has a wrong ID, is a warning.",
  quiet: 'A shift or a conflict explains the ID.',
  fixes: "Write the right ID; declare the token; add the role's token.",
  check(folder) {
    const load = loadsOf(folder).library;
    const pipeline = folder.facts('tokenizer')?.pipeline;
    if (!load?.known || !pipeline || shiftsAreExplained(folder)) return [];
    return [...wrongIds(folder, load), ...undeclared(folder, pipeline), ...otherTokens(folder, pipeline)];
  },
};

function wrongIds(folder: Folder, { added }: LibraryLoad): Draft[] {
  const written = (folder.facts('tokenizer')?.mentions ?? [])
    .filter(({ kind }) => kind === 'post-processor' || kind === 'padding')
    .filter(hasId);
  return written.flatMap((mention): Draft[] => {
    if (!hasName(mention)) return [];
    const { content, kind } = mention;
    const id = added.idOf(content) ?? bestId(folder, content);
    if (id === mention.id || shiftsOf(folder).some(({ slot }) => slot.content === content && slot.id === mention.id))
      return [];
    // The library's default padding names "[PAD]" whatever the vocabulary has.
    if (id === undefined && kind === 'padding') return [];
    const other = added.contentOf(mention.id);
    const actual = id === undefined ? 'which is no token at all' : `but its ID is ${id}`;
    const what = kind === 'padding' ? 'The saved padding' : 'The post-processor';
    return [
      {
        at: idPlaceOf(mention),
        token: content,
        severity: kind === 'padding' ? 'warning' : 'error',
        message: `${what} writes ID ${mention.id} for ${quote(content)}, ${actual}. The model receives ${other === undefined ? 'an ID that no token has' : quote(other)} in its place.${id === undefined ? '' : ` Write ${id}.`}`,
        fixes:
          id === undefined
            ? []
            : [{ title: `Write ${id}`, plan: () => ({ edits: [replace(idPlaceOf(mention), String(id))] }) }],
      },
    ];
  });
}

function undeclared(folder: Folder, pipeline: Pipeline): Draft[] {
  return uniqueBy(pipeline.undeclared, ({ content }) => content).map((mention) => {
    const { content } = mention;
    const id = bestId(folder, content);
    const declaring = (known: number): Fix => ({
      title: `Declare ${quote(content)} as ID ${known}`,
      plan: () => ({ edits: declareInPostProcessor(folder, { content, id: known }), intent: { rewraps: true } }),
    });
    return {
      at: placeOf(mention),
      token: content,
      message: `The post-processor's template uses ${quote(content)}, which its special_tokens lack, so encoding panics. Declare it there.`,
      fixes: id === undefined ? [] : [declaring(id)],
    };
  });
}

function otherTokens(folder: Folder, pipeline: Pipeline): Draft[] {
  const { roles } = loadsOf(folder).main.specials;
  // Where a class builds its own post-processor, or several tokens are added, roles say nothing about them.
  if (loadsOf(folder).main.python.wrapsBy === 'code') return [];
  return (
    [
      ['before', 'bos', 'cls'],
      ['after', 'eos', 'sep'],
    ] as const
  ).flatMap(([side, role, twin]): Draft[] => {
    const [added, ...more] = pipeline[side];
    const { content, mention } = roles.get(role) ?? {};
    const id = content !== undefined && isDefinedToken(folder, content) ? bestId(folder, content) : undefined;
    if (!added || more.length || !mention || content === undefined || id === undefined) return [];
    if (
      added.content === content ||
      added.content === roles.get(twin)?.content ||
      /^\[(CLS|SEP)\]$/.test(added.content)
    )
      return [];
    const plan = () => ({
      edits: retargetPostProcessor(folder, side, added.content, { content, id }),
      intent: { rewraps: true },
    });
    return [
      {
        at: placeOf(added),
        token: added.content,
        severity: 'warning',
        message: `The post-processor puts ${quote(added.content)} ${side} every text, but the ${role} token is ${quote(content)}, so encoded texts do not have the token that the role names. Make them agree.`,
        related: [{ at: placeOf(mention), message: 'The role is set here.' }],
        fixes: [{ title: `Make the post-processor add ${quote(content)}`, plan }],
      },
    ];
  });
}
