import type { Configuration } from '../../folder/configuration';

const PLACEHOLDER_WORD =
  /reserved|unused|dummy|placeholder|place▁holder|control_|special_|_sp_|extra_token|extratoken|buffer|blank|madeupword/i;
const LAST_NUMBER = /^([^]*\D|)(\d{1,15})(\D*)$/;
const LONGEST_NAME = 200;

export interface NumberedName {
  /** The name with `{n}` for its number. */
  pattern: string;
  prefix: string;
  suffix: string;
  digits: string;
}

type Configured = Pick<Configuration, 'placeholders'>;

const named = (prefix: string, digits: string, suffix: string): NumberedName => ({
  pattern: `${prefix}{n}${suffix}`,
  prefix,
  digits,
  suffix,
});

/** Any name that has a number, split at its last one. */
export function splitAnyNumber(content: string): NumberedName | undefined {
  const [, prefix = '', digits, suffix = ''] = (content.length > LONGEST_NAME ? null : LAST_NUMBER.exec(content)) ?? [];
  return digits === undefined ? undefined : named(prefix, digits, suffix);
}

export function splitConfigured(content: string, { placeholders }: Configured): NumberedName | undefined {
  for (const pattern of placeholders) {
    const [prefix = '', suffix = ''] = pattern.split('{n}');
    const digits = content.slice(prefix.length, content.length - suffix.length);
    if (content.startsWith(prefix) && content.endsWith(suffix) && /^\d{1,15}$/.test(digits))
      return named(prefix, digits, suffix);
  }
  return undefined;
}

/** A placeholder's name, split at its number; nothing for any other name. */
export const splitNumber = (content: string, configuration: Configured): NumberedName | undefined =>
  splitConfigured(content, configuration) ?? (PLACEHOLDER_WORD.test(content) ? splitAnyNumber(content) : undefined);

export const looksLikePlaceholder = (content: string, configuration: Configured): boolean =>
  splitNumber(content, configuration) !== undefined;
