import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

// Each layer may import only from those before it.
const CORE = ['text', 'json', 'jinja', 'formats', 'model', 'edits', 'rules', 'engine', 'features'];
const LAYERS = [...CORE, 'host', 'lsp', 'cli'];

const layerRules = LAYERS.map((layer, index) => {
  const later = LAYERS.slice(index + 1).map((name) => `../${name}/*`);
  const pure = CORE.includes(layer);
  const patterns = [
    ...(later.length ? [{ group: later, message: 'Data flows one way: see docs/architecture.md.' }] : []),
    ...(pure ? [{ regex: '^(node:|vscode|tokenizers$)', message: 'The core does no I/O and knows no editor.' }] : []),
  ];
  return {
    files: [`server/src/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': pure ? ['error', 'Buffer', 'process', 'document', 'window'] : 'off',
    },
  };
});

export default defineConfig(
  { ignores: ['dist', '.vscode-test', 'test-results'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  {
    files: ['**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  // The scanners' enums name bytes, and are compared with bytes.
  { files: ['server/src/json/**'], rules: { '@typescript-eslint/no-unsafe-enum-comparison': 'off' } },
  layerRules,
);
