import { PIECE_TYPE } from '../../formats/sentencepiece/proto';
import { Template } from '../../formats/template';
import { Vocabulary } from '../../formats/vocabulary';

/** What a token is there: hidden from the output, matched whole and shown, or a piece of text like any other. */
export type ExportedKind = 'control' | 'visible' | 'plain';

/** A tokenizer as llama.cpp has it: that of a GGUF file, or that which the converter would write. */
export interface Export {
  /** None for the one that is yet to be made. */
  file?: string;
  vocabulary: Vocabulary | undefined;
  contentOf: (id: number) => string | undefined;
  kindOf: (id: number) => ExportedKind;
  /** Converters respell some bytes, as Gemma's does the tab. */
  isByte: (id: number) => boolean;
  /** With those that llama.cpp takes where the file names none. */
  roleIds: ReadonlyMap<string, number>;
  stopIds: number[];
  templates: Template[];
  /** It splits text by SentencePiece's scores, and all of them are the same. */
  lacksScores: boolean;
  /** Whether a space goes before a text and after each special token. Only for SentencePiece. */
  addsSpace: boolean | undefined;
  /** It puts these around every prompt. BOS is not doubled. */
  addsBos: boolean;
  addsEos: boolean;
  /** It adds BOS whatever the file says. */
  insistsOnBos: boolean;
  isEmbedder: boolean;
  /** llama.cpp sets lstrip and rstrip itself for a few models, by their names. */
  mayStrip: boolean;
}

/** What stands for an ID that the converter found no token for. */
export const isFiller = (content: string): boolean => /^\[PAD\d+\]$/.test(content);

export const kindOfType = (type: number | undefined): ExportedKind =>
  type === PIECE_TYPE.control || type === PIECE_TYPE.unknown
    ? 'control'
    : type === PIECE_TYPE.userDefined
      ? 'visible'
      : 'plain';
