// What the kernel and its callers agree on.

/** `Joined` is a merge written as one string, and `Header` a `#version` line among them. */
export const enum EntryKind {
  Plain,
  Joined,
  Header,
  Malformed,
}

/** The words of one entry. `Entries` says what they mean. */
export const enum Cell {
  From,
  Extent,
  First,
  Second,
  Third,
  Width,
}

/** One cell holds an entry's length, and below it its kind. */
export const enum Extent {
  Kind = 0b11,
  KindBits = 2,
  /** As a length. An empty piece of a binary file has 0. */
  Unknown = -1,
}

export const enum Shape {
  Ids,
  Scores,
  Merges,
}

/** One item of the queue, in bytes. */
export const enum Queued {
  Start = 0,
  End = 4,
  Hash = 8,
  Target = 12,
  Size = 16,
}

/** Every pool has this room, however small its file. More would not read a large one faster. */
export const enum Capacity {
  /** Bytes that are read in one call. */
  Window = 8192,
  /** Entries that are read in one call. */
  Entries = 256,
  /** Texts go by whole words, so their last one reaches past them. */
  Overreach = 4,
}

/** The kernel's memory. */
export const enum At {
  /** A word: how many texts the pool has. */
  SymbolCount = 0,
  /** A word: the size of its hash table, a power of two. */
  SlotCount = 4,
  /** A word: where what is decoded ends. */
  DecodedEnd = 8,
  /** A word: a bit for each kind of entry in `Cells`. */
  Kinds = 12,
  /** A word: where the queue of look-ups ends. */
  QueueEnd = 16,
  /** A part of the input, and a zero byte, which ends every loop. */
  Window = 20,
  Decoded = Window + Capacity.Window + Capacity.Overreach,
  Cells = Decoded + Capacity.Window + Capacity.Overreach,
  /** Up to three items for an entry. */
  Queue = Cells + 4 * Cell.Width * Capacity.Entries,
  /** The hash table. Then come as many words that say where each text starts, and then the texts, end to end. */
  Slots = Queue + 3 * Queued.Size * Capacity.Entries,
}
