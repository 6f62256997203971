import { type Configuration } from '../../folder/configuration';
import { type Slot } from '../../folder/slots';
import { type NameMention } from '../../formats/mention';
import { groupBy, mapAll, type NonEmpty } from '../../text/collections';
import { type Numbered } from './numbering';
import { type NumberedName, splitNumber } from './placeholder-names';

export interface FamilyMember extends Numbered {
  content: string;
  digits: string;
  /** Absent in a list without IDs. */
  id: number | undefined;
  /** Where a finding about it points, and its copies. */
  places: () => NonEmpty<NameMention>;
}

/** Three or more placeholders that differ only in their number. */
export interface Family extends Omit<NumberedName, 'digits'> {
  members: NonEmpty<FamilyMember>;
}

export const SMALLEST_FAMILY = 3;

export type Candidate = { name: NumberedName } & Pick<FamilyMember, 'content' | 'id' | 'position' | 'places'>;

/** A list of special tokens counts only for a family that has no IDs. */
export function findFamilies(
  slots: Slot[],
  inVocabulary: Candidate[],
  lists: NameMention[][],
  inUse: string[],
  placeholders: Configuration['placeholders'],
): Family[] {
  const pinned = new Set(inUse);
  const patternOf = ({ name }: Candidate) => name.pattern;
  const byPattern = groupBy([...declaredCandidates(slots, placeholders), ...inVocabulary], patternOf);
  for (const list of lists) {
    for (const [pattern, members] of groupBy(listCandidates(list, placeholders), patternOf))
      if (!byPattern.has(pattern)) byPattern.set(pattern, members);
  }
  return [...byPattern.values()]
    .filter((candidates) => candidates.length >= SMALLEST_FAMILY)
    .map((candidates) => {
      const { pattern, prefix, suffix } = candidates[0].name;
      const members = mapAll(candidates, ({ name, content, id, position, places }) => ({
        content,
        id,
        position,
        places,
        digits: name.digits,
        pinned: pinned.has(content),
      }));
      return { pattern, prefix, suffix, members: members.sort((a, b) => a.position - b.position) };
    });
}

function declaredCandidates(slots: Slot[], placeholders: Configuration['placeholders']): Candidate[] {
  const candidates: Candidate[] = [];
  for (const { content, id, declarations } of slots) {
    const name = splitNumber(content, { placeholders });
    if (name) candidates.push({ name, content, id, position: id, places: () => declarations });
  }
  return candidates;
}

const listCandidates = (list: NameMention[], placeholders: Configuration['placeholders']): Candidate[] =>
  list.flatMap((mention, position): Candidate[] => {
    const { content } = mention;
    const name = splitNumber(content, { placeholders });
    return name ? [{ name, content, id: undefined, position, places: () => [mention] }] : [];
  });
