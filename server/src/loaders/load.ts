import type { TargetName } from '../folder/configuration';
import { Folder } from '../folder/folder';
import type { ValueProblem } from '../formats/problems';
import { Template } from '../formats/template';
import { AddedVocabulary } from './added-vocabulary';
import type { Specials } from './specials';

/** A program that loads tokenizers. */
export interface Target<Made extends Load | undefined = Load | undefined> {
  name: TargetName;
  /** How messages name it, such as "transformers", with "5" for its version. */
  title: string;
  version?: string;
  /** Nothing where the folder has no file that it could load. */
  load(folder: Folder, loads: { by<Other extends Load | undefined>(target: Target<Other>): Other }): Made;
}

/** `unknown` wherever we do not know the IDs either. */
export type Outcome = 'loads' | 'raises' | 'unknown';

/** What any target makes of a folder. The gate protects these for every target. */
export interface Load {
  target: TargetName;
  /** Its tokens, supposing that it does not raise. */
  added: AddedVocabulary;
  /** The IDs in `added` are certain. Otherwise it has none, and only names and flags. */
  known: boolean;
  specials: Specials;
  /** The chat templates that it takes. */
  templates: Template[];
  /** The IDs that end generation. */
  stopIds: number[];
  /** The values that make it raise. */
  failures: ValueProblem[];
  verdict: Outcome;
}
