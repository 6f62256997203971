import data from './models.json';
import type { Folder } from '../../folder/folder';
import { isSet } from '../../syntax/json/nodes';
import { entryOf } from '../../text/collections';

/** What `npm run generate:classes` saw a model of one `model_type` do. */
export interface Architecture {
  /** The name of the module that holds the input embedding. */
  embedding: string[];
  /** The module that turns rows back into tokens. */
  output?: string;
  /** Its rows beyond `vocab_size`. */
  extraRows?: number;
  /** The embedding is built with `pad_token_id`, which must be one of its rows. */
  padsEmbedding?: boolean;
  /** It has a table of positions, so it fails on a longer text. */
  absolutePositions?: boolean;
  /** Positions are numbered from past the pad ID. */
  positionsFollowPad?: boolean;
}

/** How a processor comes by a name that it has in its code. */
export interface LookedUpName {
  /** The key of processor_config.json that takes its place. */
  parameter?: string;
  /** The role of the tokenizer that does. */
  role?: string;
  /** What the processor calls it. */
  attribute?: string;
}

export const PROBED_MODELS = data as {
  architectures: Record<string, Architecture>;
  processorByType: Record<string, string>;
  processors: Record<string, Record<string, LookedUpName>>;
};

/** A model with code of its own may do anything under any name. */
export const hasOwnModelCode = (folder: Folder): boolean => isSet(folder.setting('modelConfig', 'auto_map'));

export const architectureOf = (folder: Folder): Architecture | undefined =>
  hasOwnModelCode(folder) ? undefined : entryOf(PROBED_MODELS.architectures, folder.modelType);
