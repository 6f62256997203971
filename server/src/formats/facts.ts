import type { JsonNode, Member } from '../syntax/json/nodes';
import type { JsonProblem } from '../syntax/json/problems';
import type { Header } from '../syntax/safetensors/header';
import { stackOf } from '../text/errors';
import type { Gguf } from './gguf';
import type { Mention, TokenTable } from './mention';
import { type SettingMention } from './mention';
import type { Merges } from './merges';
import type { Pipeline } from './pipeline/pipeline';
import { type FileProblem, type KeyProblem, ReadFailure, type ValueProblem } from './problems';
import type { Template } from './template';
import type { Vocabulary } from './vocabulary';

/** A role, a list of special tokens, or an object of named ones. */
export interface SpecialSetting {
  key: string;
  file: string;
  member: Member;
  shape: 'null' | 'token' | 'list' | 'named' | 'other';
  tokens: SettingMention[];
  /** What raises if this setting is the one that a loader takes. */
  valueProblems: ValueProblem[];
}

export interface Facts {
  fileProblem?: FileProblem;
  /** The facts below are all that the file holds: it can be read, and no syntax problem is fatal. */
  whole: boolean;
  root?: JsonNode;
  syntaxProblems: JsonProblem[];
  valueProblems: ValueProblem[];
  keyProblems: KeyProblem[];
  /** All but those in the vocabulary and in templates, which are found on demand. */
  mentions: Mention[];
  table?: TokenTable;
  specials: Map<string, SpecialSetting>;
  templates: Template[];
  vocabulary?: Vocabulary;
  merges?: Merges;
  pipeline?: Pipeline;
  trainer?: Trainer;
  header?: Header;
  gguf?: Gguf;
  /** In a binary file: how messages name the field at an offset, if one is there. */
  fieldAt?: (offset: number) => string | undefined;
}

export const noFacts = (): Facts => ({
  whole: true,
  syntaxProblems: [],
  valueProblems: [],
  keyProblems: [],
  mentions: [],
  specials: new Map(),
  templates: [],
});

/** No entry of the file is hidden from us. */
export const isReadInFull = ({ whole, table }: Facts): boolean => whole && table?.complete !== false;

export const LARGEST_FILE = 256 * 1024 * 1024;

/** A reader that throws costs one finding, and not one for each rule that would ask again. */
export function guarded(read: () => Facts): Facts {
  try {
    return read();
  } catch (error) {
    const details =
      error instanceof ReadFailure
        ? { reason: error.message }
        : { reason: `reading it failed with ${String(error)}. Please report this`, stack: stackOf(error) };
    return { ...noFacts(), whole: false, fileProblem: { cause: 'unopened', at: { start: 0, end: 0 }, ...details } };
  }
}

export const listsIn = ({ specials }: Facts): SpecialSetting[] =>
  [...specials.values()].filter(({ shape }) => shape === 'list');

/** What a SentencePiece model says of how it was trained. */
export interface Trainer {
  isBpe: boolean;
  roles: Record<string, string>;
  /** By piece. */
  scores: number[];
  types: number[];
  /** Its normalizer's table, in Base64, if it has one. */
  charsmap(): string | undefined;
}
