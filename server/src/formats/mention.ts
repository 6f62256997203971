import { inside, type JsonArray, type JsonObject, type JsonString } from '../syntax/json/nodes';
import type { Span } from '../text/span';

/** In the order in which `tokenizer.json` is saved. */
export const FLAGS = ['single_word', 'lstrip', 'rstrip', 'normalized', 'special'] as const;
export type Flag = (typeof FLAGS)[number];
export type Flags = Record<Flag, boolean>;

/** In the order in which transformers adds them. */
export const ROLES = ['bos', 'eos', 'unk', 'sep', 'pad', 'cls', 'mask'] as const;

export const ADDITIONAL_LIST = 'additional_special_tokens';
export const EXTRA_LIST = 'extra_special_tokens';
export const CONFIG_TABLE = 'added_tokens_decoder';

/** An escaping that a token's text passes through on its way into a file. */
export type Quoting = 'json' | 'jinja';

/** The table in tokenizer.json, in tokenizer_config.json, or added_tokens.json. */
export type TableKind = 'tokenizer' | 'config' | 'added';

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
    | 'processor'
    | 'config';
  file: string;
  /** The JSON key that it stands under, if it stands under one. */
  key?: string;
  /** The table of added tokens that it is an entry of. */
  table?: TableKind;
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
  kind: TableKind;
  file: string;
  /** How messages name it. */
  label: string;
  container: JsonObject | JsonArray;
  entries: Declaration[];
  /** No entry had to be left out for lack of a text or an ID. */
  complete: boolean;
}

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

export const roleOfKey = (key: string): string => key.replace(/_token$/, '');

export const IN_JSON: readonly Quoting[] = ['json'];

export const nameMention = (
  file: string,
  kind: Mention['kind'],
  key: string | undefined,
  name: JsonString,
): NameMention => ({
  kind,
  file,
  key,
  content: name.value,
  nameAt: inside(name),
  quoting: IN_JSON,
  entry: name,
});
