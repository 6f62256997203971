import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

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
      'no-restricted-syntax': [
        'error',
        { selector: 'CatchClause[param=null]', message: 'Name the error that you expect, and throw any other on.' },
        {
          selector: "CallExpression[callee.property.name='catch'] > ArrowFunctionExpression[params.length=0]",
          message: 'Name the error that you expect, and throw any other on.',
        },
      ],
    },
  },
  // The scanners' enums name bytes, and are compared with bytes.
  { files: ['server/src/syntax/json/**'], rules: { '@typescript-eslint/no-unsafe-enum-comparison': 'off' } },
  // The import rules are in .dependency-cruiser.cjs. These are the ways around them that need no import.
  {
    files: ['server/src/**'],
    ignores: ['server/src/{host,workspace,lsp,cli}/**'],
    rules: { 'no-restricted-globals': ['error', 'Buffer', 'process', 'require', 'fetch', 'document', 'window'] },
  },
);
