// The import rules of docs/architecture.md. Each layer may import only from those before it.
const CORE = [
  'text',
  'syntax',
  'formats',
  'folder',
  'loaders',
  'analysis',
  'phrases',
  'edits',
  'rules',
  'engine',
  'ide',
  'inspect',
];
const LAYERS = [...CORE, 'host', 'workspace', 'protocol', 'lsp', 'cli'];

const within = (layers) => `(^|/)server/src/(${layers.join('|')})/`;
const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, index) =>
      forbid(
        `${layer}-is-below`,
        'Data flows one way.',
        { path: within([layer]) },
        { path: within(LAYERS.slice(index + 1)) },
      ),
    ),
    forbid('no-cycles', 'Files that need each other are one file.', { pathNot: 'node_modules' }, { circular: true }),
    forbid('core-does-no-io', 'Ask the host through a probe.', { path: within(CORE) }, { dependencyTypes: ['core'] }),
    forbid(
      'core-knows-no-editor',
      'The core takes only libraries that compute.',
      { path: within(CORE) },
      { path: 'node_modules/', pathNot: 'node_modules/(diff|fastest-levenshtein|jsonc-parser|lru-cache|pbf)/' },
    ),
    forbid(
      'analysis-has-no-messages',
      'Word it in phrases, or in the rule.',
      { path: within(['analysis']) },
      { path: 'text/wording' },
    ),
    forbid(
      'classes-are-private',
      'Ask the Load. A rule about the classes themselves goes in rules/transformers.',
      { path: within(LAYERS), pathNot: `${within(['loaders', 'rules/transformers'])}|ide/completion\\.ts$` },
      { path: within(['loaders/transformers']) },
    ),
    forbid(
      'client-speaks-protocol',
      'Export it from server/src/protocol.',
      { path: '(^|/)client/src/' },
      { path: '(^|/)server/src/', pathNot: within(['protocol']) },
    ),
    forbid('no-unknown-layer', 'List the layer here.', { path: '(^|/)server/src/', pathNot: within(LAYERS) }, {}),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
