import type { Folder } from '../../folder/folder';
import { type Slot, slotsByContent, slotsById, slotsIn, slotsOf } from '../../folder/slots';
import type { Declaration, TokenTable } from '../../formats/mention';
import type { Vocabulary } from '../../formats/vocabulary';
import { firstReaching, isDefined } from '../../text/collections';
import { keptIn, memoize } from '../../text/keeping';
import { slotsNotIn } from '../tokens/conflicts';
import { vocabularyOf } from '../tokens/ids';
import { baseEnd } from '../tokens/shifts';

/** Past this many repeats, tables are not searched for slips. */
export const MOST_REPEATS = 100;

/** transformers saves added_tokens.json so, and then a line says nothing of its neighbours' IDs. */
const isSortedByName = memoize(({ entries }: TokenTable) =>
  entries.every(({ content }, line) => (entries[line - 1]?.content ?? '') <= content),
);

/** Whether one table has an entry of each, so that they cannot be two copies of one token. */
export const shareTable = (a: Slot, b: Slot): boolean =>
  a.declarations.some((one) => b.declarations.some((other) => one.file === other.file && one.kind === other.kind));

/**
 * The slots of all tables and of the vocabulary, on which repairs are tried out. A slot is looked up when it is first
 * asked for, so a large vocabulary costs nothing.
 */
export class Ledger {
  /** The vocabulary, if its entries are text that can have been mistyped. */
  readonly vocabulary: Vocabulary | undefined;
  /** The IDs below this are taken by a vocabulary whose entries we cannot point at. */
  private readonly opaqueEnd: number = 0;
  private collisions: Pick<Slot, 'content' | 'id'>[] | undefined;
  private readonly slots = new Map<string, Slot>();
  private readonly byId = new Map<number, Slot[]>();
  private readonly byContent = new Map<string, Slot[]>();
  private readonly correctedIds = new Map<Declaration, number>();

  constructor(readonly folder: Folder) {
    const vocabulary = vocabularyOf(folder);
    const isPlain =
      vocabulary &&
      vocabulary.format !== 'sentencepiece' &&
      folder.factsOf(vocabulary.file).whole &&
      vocabulary.malformed.length === 0 &&
      vocabulary.repeatedIds.length + vocabulary.repeatedTexts.length <= 2 * MOST_REPEATS;
    if (isPlain) this.vocabulary = vocabulary;
    else this.opaqueEnd = baseEnd(folder) ?? 0;
  }

  has(id: number): boolean {
    if (id >= 0 && id < this.opaqueEnd) return true;
    const known = this.byId.get(id);
    return known ? known.length > 0 : slotsById(this.folder).has(id) || this.vocabulary?.hasId(id) === true;
  }

  withId(id: number): Slot[] {
    return keptIn(this.byId, id, () => {
      const declared = (slotsById(this.folder).get(id) ?? []).map(({ content }) => content);
      const contents = new Set([...declared, ...(this.vocabulary?.contentsOf(id) ?? [])]);
      return [...contents].map((content) => this.slotOf(content, id));
    });
  }

  named(content: string): Slot[] {
    return keptIn(this.byContent, content, () => {
      const ids = new Set(this.declarationsOf(content).map(({ id }) => id));
      return [...ids].map((id) => this.slotOf(content, id));
    });
  }

  /** Whether no repair has changed this slot yet. */
  holds(slot: Slot): boolean {
    return this.withId(slot.id).includes(slot);
  }

  /** Every slot that shares its ID or its name with another. */
  contested(): Slot[] {
    const involved = (this.collisions ??= this.findCollisions()).flatMap(({ content, id }) => [
      ...this.withId(id),
      ...this.named(content),
    ]);
    return [...new Set(involved)].filter((slot) => this.withId(slot.id).length + this.named(slot.content).length > 2);
  }

  private findCollisions(): Pick<Slot, 'content' | 'id'>[] {
    const { folder, vocabulary } = this;
    const contradicting = vocabulary
      ? slotsNotIn(vocabulary, folder).filter(
          ({ content, id }) => vocabulary.idOf(content) !== undefined || vocabulary.hasId(id),
        )
      : [];
    const { sharingId, sharingContent } = slotsIn(folder);
    const colliding = new Set([...sharingId, ...sharingContent, contradicting].flat());
    const declared = colliding.size ? slotsOf(folder).filter((slot) => colliding.has(slot)) : [];
    const repeated = vocabulary
      ? [...vocabulary.repeatedIds, ...vocabulary.repeatedTexts].map((entry) => ({
          content: vocabulary.contentAt(entry),
          id: vocabulary.idAt(entry),
        }))
      : [];
    return [...declared, ...repeated].slice(0, 2 * MOST_REPEATS);
  }

  /** The IDs on the lines above and below a slot's first entry. */
  idsAround({ declarations: [entry] }: Slot): (number | undefined)[] {
    const { vocabulary } = this;
    if (vocabulary && entry.kind === 'vocabulary') {
      const position = vocabulary.entryAt(entry.nameAt.start);
      return [position - 1, position + 1].map((at) =>
        at >= 0 && at < vocabulary.entries.count ? vocabulary.idAt(at) : undefined,
      );
    }
    const { table } = this.folder.factsOf(entry.file);
    if (!table || isSortedByName(table)) return [];
    const line = firstReaching(table.entries, (other) => other.nameAt.start >= entry.nameAt.start);
    return [table.entries[line - 1], table.entries[line + 1]].map(
      (other) => other && (this.correctedIds.get(other) ?? other.id),
    );
  }

  /** Gives a slot another name or ID, where it may join one that is there. */
  correct(slot: Slot, { content, id }: Pick<Slot, 'content' | 'id'>): void {
    const joined = this.withId(id).find((other) => other.content === content);
    const corrected: Slot = { content, id, declarations: [...slot.declarations, ...(joined?.declarations ?? [])] };
    const others = (slots: Slot[]) => slots.filter((other) => other !== slot && other !== joined);
    this.byId.set(slot.id, others(this.withId(slot.id)));
    this.byContent.set(slot.content, others(this.named(slot.content)));
    this.byId.set(id, [...others(this.withId(id)), corrected]);
    this.byContent.set(content, [...others(this.named(content)), corrected]);
    for (const entry of slot.declarations) this.correctedIds.set(entry, id);
  }

  private declarationsOf(content: string): Declaration[] {
    const inTables = slotsByContent(this.folder).get(content) ?? [];
    return [
      ...inTables.flatMap(({ declarations }) => declarations),
      ...(this.vocabulary?.declarationsOf(content) ?? []),
    ];
  }

  private slotOf(content: string, id: number): Slot {
    return keptIn(this.slots, `${id} ${content}`, () => {
      const declarations = this.declarationsOf(content).filter((entry) => entry.id === id) as Slot['declarations'];
      return { content, id, declarations };
    });
  }
}

/** The slot that another one collides with, if any, and whether in its own table. */
export function collisionOf(ledger: Ledger, slot: Slot): { other: Slot; isRepeat: boolean } | undefined {
  const others = [...ledger.withId(slot.id), ...ledger.named(slot.content)].filter((other) => other !== slot);
  const [repeat] = others.filter((other) => shareTable(slot, other));
  const [other] = [repeat, others[0]].filter(isDefined);
  return other && { other, isRepeat: repeat !== undefined };
}
