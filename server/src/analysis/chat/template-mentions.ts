import type { Folder } from '../../folder/folder';
import { type Slots, slotsByContent, slotsIn } from '../../folder/slots';
import type { NameMention } from '../../formats/mention';
import type { Literal, Template } from '../../formats/template';
import { loadsOf } from '../../loaders/loads';
import { allRoles } from '../../loaders/specials';
import { memoize } from '../../text/keeping';

export interface Match {
  content: string;
  start: number;
  end: number;
}

/** Spelt like prose or a key, unlike `END_OF_TURN` or `__eot__`. */
const isWord = (content: string): boolean =>
  /^[\p{L}\d][\p{L}\d_]*$/u.test(content) && !/^\p{Lu}[\p{Lu}\d_]{2,}$/u.test(content);
const WORD_CHARACTER = /[\p{L}\d_]/u;

/** By first character, the lengths that these texts have, longest first. */
function lengthsOf(contents: Iterable<string>, lengths = new Map<string, number[]>()): Map<string, number[]> {
  for (const content of contents) {
    const known = lengths.get(content.charAt(0));
    if (known?.includes(content.length) || content.trim() === '') continue;
    lengths.set(
      content.charAt(0),
      [...(known ?? []), content.length].sort((a, b) => b - a),
    );
  }
  return lengths;
}

const declaredLengths = memoize(({ byContent }: Slots) => lengthsOf(byContent.keys()));

/** Finds the folder's added tokens in a text: leftmost, then longest. Those of white space alone are left out. */
export const tokenFinder = memoize((folder: Folder): ((text: string) => Match[]) => {
  const load = loadsOf(folder).main;
  const declared = slotsByContent(folder);
  const others = new Set(
    [...allRoles(load).map(([, role]) => role), ...load.specials.listed].map(({ content }) => content),
  );
  const lengths = lengthsOf(others, new Map(declaredLengths(slotsIn(folder))));
  return (text) => {
    const matches: Match[] = [];
    for (let start = 0; start < text.length; start++) {
      const content = lengths
        .get(text.charAt(start))
        ?.map((length) => text.slice(start, start + length))
        .find((part) => declared.has(part) || others.has(part));
      if (content === undefined) continue;
      matches.push({ content, start, end: start + content.length });
      start += content.length - 1;
    }
    return matches;
  };
});

/** A token that is a plain word counts only as a whole word of the printed text: in a string it may be a key. */
function countsIn({ text, quoting }: Literal, { content, start, end }: Match): boolean {
  return (
    !isWord(content) || (quoting[0] !== 'jinja' && !WORD_CHARACTER.test(text.charAt(start - 1) + text.charAt(end)))
  );
}

export const literalsOf = memoize((template: Template) => template.literals());

export function mentionIn(template: Template, literal: Literal, { content, start, end }: Match): NameMention {
  const nameAt = literal.spanOf(start, end);
  return {
    kind: 'template',
    file: template.at.file,
    content,
    nameAt,
    entry: nameAt,
    quoting: literal.quoting,
  };
}

export const templateMentions = memoize((folder: Folder): NameMention[] =>
  folder.templates.flatMap((template) =>
    literalsOf(template).flatMap((literal) =>
      tokenFinder(folder)(literal.text)
        .filter((match) => countsIn(literal, match))
        .map((match) => mentionIn(template, literal, match)),
    ),
  ),
);
