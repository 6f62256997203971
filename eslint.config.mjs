import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const NAME_THE_ERROR = 'Name the error that you expect, and throw any other on.';
const HABITS = [
  { selector: 'CatchClause[param=null]', message: NAME_THE_ERROR },
  {
    selector: "CallExpression[callee.property.name='catch'] > ArrowFunctionExpression[params.length=0]",
    message: NAME_THE_ERROR,
  },
  {
    selector: ":matches(ExpressionStatement, UnaryExpression) > CallExpression[callee.name='codeOf']",
    message: NAME_THE_ERROR,
  },
  { selector: "CallExpression[callee.property.name='allSettled'] > ArrayExpression", message: NAME_THE_ERROR },
  {
    selector: "VariableDeclarator[id.type='ArrayPattern'] > ArrayExpression.init:not(:has(> SpreadElement))",
    message: 'Give each value its own line.',
  },
];
const TARGET_NAMES = {
  selector: ':not(ImportDeclaration, ImportExpression) > Literal[value=/^(v4|v5|tokenizers|llama\\.cpp)$/]',
  message: "Only a target's own folder spells its name. Ask `loadsOf`, or import the target.",
};

export default defineConfig(
  { ignores: ['dist', '.vscode-test', 'test-results'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  {
    files: ['**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ['**/*.ts'],
    rules: {
      '@typescript-eslint/no-non-null-assertion': 'error',
      'no-restricted-syntax': ['error', ...HABITS, TARGET_NAMES],
    },
  },
  {
    files: ['server/src/loaders/*/**', 'server/src/folder/configuration.ts'],
    rules: { 'no-restricted-syntax': ['error', ...HABITS] },
  },
  // These loops run for every byte of a large file or every token of a data set, and their conditions prove their indexes.
  {
    files: [
      'server/src/syntax/json/{twin-scanner,entries,string-pool,table-reader}.ts',
      'server/src/text/text-buffer.ts',
      'server/src/analysis/dataset/signs.ts',
      'server/src/host/sources/arrow.ts',
    ],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  // The scanners' enums name bytes, and are compared with bytes.
  {
    files: ['server/src/syntax/json/**', 'server/src/analysis/dataset/signs.ts'],
    rules: { '@typescript-eslint/no-unsafe-enum-comparison': 'off' },
  },
  // The import rules are in .dependency-cruiser.cjs. These are the ways around them that need no import.
  {
    files: ['server/src/**'],
    ignores: ['server/src/{host,workspace,lsp,cli}/**'],
    rules: { 'no-restricted-globals': ['error', 'Buffer', 'process', 'require', 'fetch', 'document', 'window'] },
  },
);
