import type { Fault } from '../json/faults';
import type { JsonArray, JsonNode, JsonObject, Member } from '../json/nodes';
import type { Span, Splice } from '../text/span';
import type { Merges } from './merges';
import type { Pipeline } from './pipeline';
import type { Trainer } from './sentencepiece';
import type { Template } from './template';
import type { Vocabulary } from './vocabulary';

/** In the order in which `tokenizer.json` is saved. */
export const FLAGS = ['single_word', 'lstrip', 'rstrip', 'normalized', 'special'] as const;
export type Flag = (typeof FLAGS)[number];
export type Flags = Record<Flag, boolean>;

/** In the order in which transformers adds them. */
export const ROLES = ['bos', 'eos', 'unk', 'sep', 'pad', 'cls', 'mask'] as const;

export const ADDITIONAL_LIST = 'additional_special_tokens';
export const EXTRA_LIST = 'extra_special_tokens';
export const DECODER_KEY = 'added_tokens_decoder';

/** An escaping that a token's text passes through on its way into a file. */
export type Quoting = 'json' | 'jinja';

/** One place that names a token, by text, by ID or both. */
export interface Mention {
  kind:
    | 'declaration'
    | 'vocabulary'
    | 'merge'
    | 'role'
    | 'list'
    | 'post-processor'
    | 'padding'
    | 'model'
    | 'template'
    | 'config';
  file: string;
  /** The key that it stands under, for messages. */
  key: string;
  content?: string;
  /** The text, without its quotes. */
  nameAt?: Span;
  id?: number;
  idAt?: Span;
  /** Innermost first. */
  quoting: readonly Quoting[];
  /** The whole entry: what removing it would take out. */
  entry: Span;
  /** The object that holds, or could hold, its flags. */
  object?: JsonObject;
  flags?: Partial<Flags>;
}

export interface NameMention extends Mention {
  content: string;
  nameAt: Span;
}

export interface IdMention extends Mention {
  id: number;
  idAt: Span;
}

/** An entry of a table: a text with its ID. In a positional vocabulary the ID is not written, so has no span. */
export interface Declaration extends NameMention {
  id: number;
}

export interface TokenTable {
  kind: 'tokenizer' | 'decoder' | 'added';
  file: string;
  /** How messages name it. */
  label: string;
  container: JsonObject | JsonArray;
  entries: Declaration[];
  /** No entry had to be left out for lack of a text or an ID. */
  complete: boolean;
}

/** A role, a list of special tokens, or an object of named ones. */
export interface SpecialSetting {
  key: string;
  file: string;
  member: Member;
  shape: 'null' | 'token' | 'list' | 'named' | 'other';
  tokens: NameMention[];
  /** What raises if this setting is the one that a loader takes. */
  defects: Defect[];
}

/**
 * The code that a defect trips. `rust` is the library reading all of tokenizer.json. `rust-outline` is what even a
 * class that rebuilds the tokenizer lets it read. `python-entries` is transformers reading `added_tokens` itself.
 */
export type Reader = 'rust' | 'rust-outline' | 'python-entries' | 'v4' | 'v5';

export const PYTHON: readonly Reader[] = ['v4', 'v5'];

export interface Repair {
  title: string;
  safe: boolean;
  splices: () => Splice[];
}

/** A value that makes a loader raise. */
export interface Defect extends Span {
  file: string;
  problem: string;
  remedy: string;
  raisesIn: readonly Reader[];
  /** Defects of one group in one file are one finding. */
  group?: string;
  /** It raises on first use, not on loading. */
  late?: boolean;
  /** It is a form that the other major version writes or accepts. */
  skew?: boolean;
  repair?: Repair;
}

/** A key that loaders pass over, though it was meant to do something. */
export interface OddKey {
  object: JsonObject;
  member: Member;
  /** The key that was meant; for a repeated key, itself. */
  meant: string;
  repeatedBy?: Member;
}

/** Why nothing can be read from a file. */
export type Obstacle =
  | { cause: 'lfs-pointer' | 'html' | 'too-deep' | 'not-utf8' | 'utf-16'; at: Span }
  | { cause: 'pasted'; at: Span; json: string | undefined }
  | { cause: 'too-large'; at: Span; size: number }
  | { cause: 'unopened'; at: Span; reason: string };

export interface Facts {
  obstacle?: Obstacle;
  /** The facts below are all that the file holds: there is no obstacle, and no damage to its syntax. */
  whole: boolean;
  root?: JsonNode;
  faults: Fault[];
  defects: Defect[];
  oddKeys: OddKey[];
  /** All but those in the vocabulary and in templates, which are found on demand. */
  mentions: Mention[];
  table?: TokenTable;
  specials: Map<string, SpecialSetting>;
  templates: Template[];
  vocabulary?: Vocabulary;
  merges?: Merges;
  pipeline?: Pipeline;
  trainer?: Trainer;
}

export const noFacts = (): Facts => ({
  whole: true,
  faults: [],
  defects: [],
  oddKeys: [],
  mentions: [],
  specials: new Map(),
  templates: [],
});

export const hasName = (mention: Mention): mention is NameMention => mention.nameAt !== undefined;

export const hasId = (mention: Mention): mention is IdMention => mention.idAt !== undefined;

/** The flags of a Python `AddedToken` that was given only these. */
export const withDefaults = (written: Partial<Flags> = {}): Flags => ({
  single_word: written.single_word ?? false,
  lstrip: written.lstrip ?? false,
  rstrip: written.rstrip ?? false,
  normalized: written.normalized ?? !written.special,
  special: written.special ?? false,
});

export const listsIn = ({ specials }: Facts): SpecialSetting[] =>
  [...specials.values()].filter(({ shape }) => shape === 'list');
