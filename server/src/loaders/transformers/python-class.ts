/** How a pipeline that a class builds differs from tokenizer.json's. */
export interface Rebuild {
  losesText: boolean;
  /** As the end of a sentence. */
  effect: string;
}

/** What only transformers has: the class that builds the tokenizer, and what it does beyond the files. */
export interface PythonClass {
  /** None for the generic class. */
  name: string | undefined;
  /** False where the folder's own code does the loading. */
  isModelled: boolean;
  /** It takes the normalizer, the pre-tokenizer and the decoder from tokenizer.json. */
  keepsSteps: boolean;
  /** What decides the tokens around a text: the post-processor, add_bos_token and its twin, or its code. */
  wrapsBy: 'file' | 'settings' | 'code';
  rebuild: Rebuild | undefined;
  /** The tokens that its code spells out. */
  namesInCode: string[];
  /** The settings outside tokenizer.json that change how text is encoded, as they take effect. */
  settings: ReadonlyMap<string, string> | undefined;
  /** It appends tokens that no file names, so one that the tables lack may still be there. */
  addsOwnTokens: boolean;
  /** Whether it adds a token of this name by itself. */
  isOwnToken(content: string): boolean;
  /** Giving a role to another token may change the vocabulary itself. */
  rolesMayMoveIds: boolean;
  /** Whether it may give a token other flags than the files do. */
  maySetFlags(content: string): boolean;
  /** The same for the flags that decide where a text matches the token. */
  mayMatchOtherwise(content: string): boolean;
}
