import type { Member } from '../../syntax/json/nodes';
import type { NameMention } from '../mention';

/** The steps of tokenizer.json around the model. */
export interface Pipeline {
  /** As written; absent in old files. */
  modelType: string | undefined;
  byteLevel: boolean;
  byteFallback: boolean;
  /** The pre-tokenizer's patterns and step names, comparable with those in classes.json. */
  splitting: string[];
  /** Applies the normalizer as far as we know its steps, so a change that it makes is certain. */
  normalize: (text: string) => string;
  /** The tokens that the post-processor puts around one text. */
  before: NameMention[];
  after: NameMention[];
  /** Used by the post-processor's template, but missing from its `special_tokens`. */
  undeclared: NameMention[];
  hasPostProcessor: boolean;
  /** `truncation` and `padding`, where they are not null. */
  saved: Member[];
}
