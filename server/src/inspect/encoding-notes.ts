import { tokenFinder } from '../analysis/chat/template-mentions';
import { firstDifference } from '../analysis/pipeline/small-encoding';
import type { Folder } from '../folder/folder';
import type { Encoding } from '../folder/probes';
import { sameFlags } from '../loaders/added-vocabulary';
import type { LibraryLoad } from '../loaders/library-load';
import { loadsOf } from '../loaders/loads';
import { splittingOf } from '../loaders/recipe';
import { titleOf } from '../loaders/targets';
import { spelledOut } from '../phrases/results';
import { uniqueBy } from '../text/collections';
import type { Span } from '../text/span';
import { isDelimited } from '../text/token-shape';
import { list, quote } from '../text/wording';
import type { Note, Piece } from './pieces';
import { LONGEST_STAGED } from './stages';

const BARRED_MARKER = /<[|｜][^\s<>]{1,60}[|｜]>/g;

interface Played {
  text: string;
  encoding: Encoding;
  pieces: Piece[];
  spans: Span[];
  /** The post-processor's tokens were added. */
  wrapped: boolean;
}

/** What is odd about an encoding. The pieces of a marker that fell apart are labelled on the way. */
export function notesOn(
  folder: Folder,
  load: LibraryLoad,
  { text, encoding: { ids, decoded }, pieces, spans, wrapped }: Played,
): Note[] {
  const { added } = load;
  const notes: Note[] = [];
  const barred = [...text.matchAll(BARRED_MARKER)].map(({ 0: content, index: start }) => ({
    content,
    start,
    end: start + content.length,
  }));
  const markers = uniqueBy(
    [...tokenFinder(folder)(text).filter(({ content }) => isDelimited(content)), ...barred],
    ({ start }) => start,
  ).sort((a, b) => a.start - b.start);
  let index = 0;
  for (const { content, start, end } of markers) {
    const isBefore = (span: Span | undefined) => span && span.end <= start;
    const isWithin = (span: Span | undefined) => span && span.start < end && span.end > 0;
    while (isBefore(spans[index])) index++;
    let past = index;
    while (isWithin(spans[past])) past++;
    if (past - index < 2) continue;
    for (const piece of pieces.slice(index, past)) piece.kind = 'broken';
    notes.push({
      level: 'warning',
      message: `${quote(content)} fell apart into pieces: ${whyBroken(load, content)}.`,
    });
  }

  const bos =
    loadsOf(folder).main.specials.roles.get('bos')?.content ?? folder.facts('tokenizer')?.pipeline?.before[0]?.content;
  if (bos !== undefined && ids.length > 1 && ids[0] === ids[1] && ids[0] === added.idOf(bos)) {
    notes.push({
      level: 'warning',
      message: `The text starts with ${quote(bos)} twice${wrapped ? ': it holds one, and the post-processor adds another' : ''}.`,
    });
  }
  return [
    ...uniqueBy(notes, ({ message }) => message),
    ...roundTrip(text, decoded),
    ...dropout(load),
    ...(load.python ? [] : differences(folder, load, text, wrapped)),
  ];
}

function whyBroken({ added, target }: LibraryLoad, content: string): string {
  const flags = added.tokens.get(content)?.flags;
  if (!flags) return `it is no added token in ${titleOf(target)}`;
  return flags.single_word
    ? 'it has single_word set, and a letter or digit touches it'
    : flags.normalized
      ? 'it has normalized set, and the normalizer changes it'
      : 'another token overlaps it';
}

function dropout(load: LibraryLoad): Note[] {
  const recipe = load.recipe();
  if ('unknown' in recipe || !recipe.model.dropout) return [];
  return [{ level: 'warning', message: 'The model has dropout set, so it skips merges at random and the IDs vary.' }];
}

function roundTrip(text: string, decoded: string): Note[] {
  if (decoded === text) return [];
  const before = [...text];
  const after = [...decoded];
  let same = 0;
  while (before[same] === after[same]) same++;
  const excerpt = (characters: string[]) => quote(characters.slice(Math.max(0, same - 8), same + 16).join(''));
  const onlySpace = text.replace(/\s/g, '') === decoded.replace(/\s/g, '');
  const message = `${onlySpace ? 'White space' : 'The text'} does not survive encoding and decoding: ${excerpt(before)} comes back as ${excerpt(after)}.`;
  return [{ level: onlySpace ? 'info' : 'warning', message }];
}

/** Where transformers would not give what the Rust library gave. */
function differences(folder: Folder, rust: LibraryLoad, text: string, wrapped: boolean): Note[] {
  const { main } = loadsOf(folder);
  const name = titleOf(main.target);
  if (!main.python.isModelled)
    return [
      { level: 'info', message: `${name} loads this folder with code that we do not model, and may give other IDs.` },
    ];
  const differs = (content: string) => {
    const ours = rust.added.tokens.get(content);
    const theirs = main.added.tokens.get(content);
    return (
      ours?.id !== theirs?.id ||
      (ours && theirs && !sameFlags({ ...ours.flags, special: true }, { ...theirs.flags, special: true }))
    );
  };
  const tokens = main.known
    ? [...new Set(tokenFinder(folder)(text).map(({ content }) => content))].filter(differs)
    : [];
  const { rebuild, name: builder } = main.python;
  const wrapping = wrapped ? main.wrapping : undefined;
  const built = main.recipe();
  const inFile = rust.recipe();
  const canCompare = !('unknown' in built) && !('unknown' in inFile) && text.length <= LONGEST_STAGED;
  const found =
    canCompare && splittingOf(built) !== splittingOf(inFile)
      ? firstDifference(folder, [built, inFile], [text.toWellFormed()])
      : undefined;
  const messages = [
    found && `${name} would differ: it gives ${spelledOut(found.sides[0])}.`,
    !canCompare && rebuild && `${name} would differ: the pipeline of ${builder} ${rebuild.effect}.`,
    tokens.length > 0 && `${name} would differ: it has another ID or other flags for ${list(tokens.map(quote))}.`,
    wrapping &&
      JSON.stringify(wrapping) !== JSON.stringify(rust.wrapping) &&
      `${name} would differ: it puts other tokens around the text.`,
  ];
  return messages.flatMap((message) => (message ? [{ level: 'info' as const, message }] : []));
}
