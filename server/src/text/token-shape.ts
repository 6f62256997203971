/** Set off like `<|im_start|>` or `[INST]`, and so no word of any language. */
export const isDelimited = (content: string): boolean =>
  /^(<[^]+>|\[[^]+\])$/.test(content) && /[\p{L}\d]/u.test(content);

/** Between bars, a name is surely meant as a token. Other brackets are common in plain prompts too. */
export const isBarred = (content: string): boolean => /^<[|｜].*[|｜]>$/.test(content);
