import { ADDED_TOKENS, CHATML, textOf, TOKENIZER } from '../support/fixtures.mjs';
import { ADDED, folderWith, SOUND, withTemplate } from '../support/variations.mjs';

const gutter = (mark) => ({
  [ADDED_TOKENS]: `13 lines\n250 B\n${textOf(ADDED[ADDED_TOKENS]).trimEnd().split('\n').map(mark).join('\n')}\n`,
});

export const faults = [
  {
    name: 'gutter marks',
    files: gutter((line) => `${line}\n|\n|`),
    level: 'error',
    file: ADDED_TOKENS,
    underlined: '13 lines',
    fix: /only the JSON/,
    gives: ADDED,
  },
  {
    name: 'line numbers on their own lines',
    files: gutter((line, index) => `${index + 1}\n${line}`),
    level: 'error',
    file: ADDED_TOKENS,
    underlined: '13 lines',
    fix: /only the JSON/,
    gives: ADDED,
  },
  {
    name: 'line numbers before each line',
    files: gutter((line, index) => `${index + 1}\t${line}`),
    level: 'error',
    file: ADDED_TOKENS,
    underlined: '13 lines',
    fix: /only the JSON/,
    gives: ADDED,
  },
  {
    name: 'a Markdown fence',
    files: { [ADDED_TOKENS]: `\`\`\`json\n${textOf(ADDED[ADDED_TOKENS])}\`\`\`\n` },
    level: 'error',
    file: ADDED_TOKENS,
    underlined: `\`\`\`json`,
    fix: /only the JSON/,
    gives: ADDED,
  },
  {
    name: "a browser's view of the raw file",
    files: { [ADDED_TOKENS]: `<html>\n<pre>${textOf(ADDED[ADDED_TOKENS]).replaceAll('<', '&lt;')}</pre></html>` },
    level: 'error',
    file: ADDED_TOKENS,
    underlined: '<html>',
    fix: /only the JSON/,
    gives: ADDED,
  },
  {
    name: 'a web page',
    files: { ...SOUND, [TOKENIZER]: '<!doctype html>\n<title>Sign in</title>' },
    level: 'error',
    file: TOKENIZER,
    underlined: '<!doctype html>',
    says: 'Download',
  },
];

export const quiet = [
  {
    name: 'a template that begins with many comments',
    files: withTemplate(`${'<!-- note -->\n'.repeat(60)}${CHATML}`),
  },
  { name: 'a token that looks like a page', files: folderWith({ '<|note|>': '<!doctype html>' }) },
];
