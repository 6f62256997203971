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

interface Placed {
  file: string;
  /** The table of added tokens that it is an entry of. */
  table?: TableKind;
  /** Innermost first. */
  quoting: readonly Quoting[];
  /** The whole entry: what removing it would take out. */
  entry: Span;
  /** The object that holds, or could hold, its flags. */
  object?: JsonObject;
  flags?: Partial<Flags>;
}

interface Spelt extends Placed {
  content: string;
  /** The text, without its quotes. */
  nameAt: Span;
  id?: number;
  idAt?: Span;
}

/** An entry of a table: a text with its ID. In a positional vocabulary the ID is not written, so has no span. */
export interface Declaration extends Spelt {
  kind: 'declaration' | 'vocabulary';
  key?: string;
  id: number;
}

/** A name under the JSON key of a setting. */
export interface SettingMention extends Spelt {
  kind: 'role' | 'list' | 'post-processor' | 'padding' | 'model' | 'processor';
  key: string;
}

interface TextMention extends Spelt {
  kind: 'merge' | 'template';
  key?: undefined;
}

export interface IdAloneMention extends Placed {
  kind: 'config' | 'model';
  key: string;
  content?: undefined;
  nameAt?: undefined;
  id: number;
  idAt: Span;
}

export type NameMention = Declaration | SettingMention | TextMention;

/** One place that names a token, by text, by ID or both. */
export type Mention = NameMention | IdAloneMention;

export type IdMention = Mention & { id: number; idAt: Span };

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

export const MARKER_FLAGS: Flags = withDefaults({ special: true });

/** An added token, as a table would declare it. */
export interface TableToken {
  content: string;
  id: number;
  flags: Flags;
}

export const roleOfKey = (key: string): string => key.replace(/_token$/, '');

export const IN_JSON: readonly Quoting[] = ['json'];

export const speltIn = (file: string, name: JsonString): Spelt => ({
  file,
  content: name.value,
  nameAt: inside(name),
  quoting: IN_JSON,
  entry: name,
});

export const nameMention = (
  file: string,
  kind: SettingMention['kind'],
  key: string,
  name: JsonString,
): SettingMention => ({
  ...speltIn(file, name),
  kind,
  key,
});

export const isInSetting = (mention: Mention): mention is SettingMention =>
  hasName(mention) && !['declaration', 'vocabulary', 'merge', 'template'].includes(mention.kind);

export const isIdAlone = (mention: Mention): mention is IdAloneMention => !hasName(mention);
