import { type Example } from '../analysis/dataset/example';
import type { JsonPath } from '../analysis/dataset/shapes';
import { type TextRecord } from '../analysis/dataset/trainer';
import { type TrainingRun } from '../analysis/dataset/training-run';
import type { Symptom } from '../analysis/slips/slip';
import type { Action } from '../edits/plan';
import type { Severity, TargetName } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import { type NonEmpty } from '../text/collections';
import type { Place } from '../text/span';

export interface Fix extends Action {
  /** There is one right answer, and nothing that loads changes. */
  safe?: boolean;
  /** Only the user can tell whether it is meant: no editor prefers it, and `fix --unsafe` needs `--rule` to take it. */
  onRequest?: boolean;
  /** Of rival fixes, an editor lists first the one for the line that the cursor is on. */
  at?: Place;
}

export interface Related {
  at: Place;
  message: string;
  /** The same fault stands here too, so an editor underlines this place as well. */
  sameFault?: boolean;
  /** It is the very same text in another file, so one of the two underlines is enough. */
  isCopy?: boolean;
}

export interface Draft {
  at: Place;
  /** The fact, what the loader does about it, and the remedy. */
  message: string;
  /** Where it is not the rule's own. */
  severity?: Severity;
  /** What an `ignore` entry can name. */
  token?: string;
  /** The further tokens that it speaks for. */
  others?: string[];
  related?: Related[];
  fixes?: Fix[];
  /** A step outside these files mends it, such as a resize or a new export. So an edit may cause it. */
  isMendedLater?: boolean;
  /** Of a crash of ours that it tells of. */
  stack?: string;
}

/** What is wrong with one record. Those whose flaws have the same rule, level and `cause` share a finding. */
export interface Flaw {
  cause?: string;
  severity?: Severity;
  /** What is wrong and what follows from it, and then what to do. */
  fact: string;
  remedy: string;
  /** A greater length would mend it, so the finding says which. */
  isCut?: boolean;
  /** It holds for the file as a whole, so only its first record is underlined. */
  isOfFile?: boolean;
  token?: string;
  path?: JsonPath;
  /** What later rules would find in this row follows from it. */
  explainsRest?: boolean;
}

/** The texts are Markdown, for docs/rules.md. */
export interface Rule {
  name: string;
  /** The highest that it reports. */
  severity: Severity;
  when: string;
  quiet?: string;
  fixes?: string;
  /** The slips that are reported under its name. */
  symptom?: Symptom;
  /** It is given the folder with its slips taken back. */
  check?(folder: Folder): Draft[];
  /** The part of the check that probes. Its findings may come late, and the gate does not wait for them. */
  askLibrary?(folder: Folder): Draft[];
  /** Judges a record of texts, by what is written in it. */
  checkRecord?(record: TextRecord): Flaw | undefined;
  /** Judges the examples of one record, whoever made them. */
  checkExamples?(examples: NonEmpty<Example>, run: TrainingRun): Flaw | undefined;
  /** What a summary says of one record that it reports, and of many. */
  harm?: [one: string, many: string];
}

/** What harms only a loader outside the targets is info. */
export const severityFor = (folder: Folder, harmed: readonly TargetName[], severity: Severity): Severity =>
  harmed.some((target) => folder.configuration.targets.includes(target)) ? severity : 'info';
