import { AT, CHATML, textOf, TJ } from '../support/fixtures.mjs';
import { ADDED, folderWith, SOUND, withTemplate } from '../support/variations.mjs';

const gutter = (mark) => ({
  [AT]: `13 lines\n250 B\n${textOf(ADDED[AT]).trimEnd().split('\n').map(mark).join('\n')}\n`,
});

export const faults = [
  {
    name: 'gutter marks',
    files: gutter((line) => `${line}\n|\n|`),
    level: 'error',
    file: AT,
    underlined: '13 lines',
    fix: /only the JSON/,
    gives: ADDED,
  },
  {
    name: 'line numbers on their own lines',
    files: gutter((line, index) => `${index + 1}\n${line}`),
    level: 'error',
    file: AT,
    underlined: '13 lines',
    fix: /only the JSON/,
    gives: ADDED,
  },
  {
    name: 'line numbers before each line',
    files: gutter((line, index) => `${index + 1}\t${line}`),
    level: 'error',
    file: AT,
    underlined: '13 lines',
    fix: /only the JSON/,
    gives: ADDED,
  },
  {
    name: 'a Markdown fence',
    files: { [AT]: `\`\`\`json\n${textOf(ADDED[AT])}\`\`\`\n` },
    level: 'error',
    file: AT,
    underlined: `\`\`\`json`,
    fix: /only the JSON/,
    gives: ADDED,
  },
  {
    name: "a browser's view of the raw file",
    files: { [AT]: `<html>\n<pre>${textOf(ADDED[AT]).replaceAll('<', '&lt;')}</pre></html>` },
    level: 'error',
    file: AT,
    underlined: '<html>',
    fix: /only the JSON/,
    gives: ADDED,
  },
  {
    name: 'a web page',
    files: { ...SOUND, [TJ]: '<!doctype html>\n<title>Sign in</title>' },
    level: 'error',
    file: TJ,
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
