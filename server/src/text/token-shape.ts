/** Set off like `<|im_start|>` or `[INST]`, and so no word of any language. */
export const isDelimited = (content: string): boolean =>
  /^(<[^]+>|\[[^]+\])$/.test(content) && /[\p{L}\d]/u.test(content);
