import { check } from '../server/src/engine/check';
import { TARGET_NAMES } from '../server/src/loaders/targets';
import { RULE_GROUPS, RULE_NAMES } from '../server/src/rules';
import { folderOf } from '../test/support/harness.mjs';
import { WITH_LIBRARY } from '../test/support/library.mjs';
import { RULE_CASES } from '../test/support/rule-cases.mjs';

const INTRODUCTION = `# Rules

<!-- Generated from server/src/rules by \`npm run generate:docs\`. -->

| Level | Meaning |
| --- | --- |
| error | A [target](configuration.md#targets) raises, or gives a token another ID than the written one, and the files prove it. |
| warning | It loads, but the files contradict each other, or the result is hardly what was meant. |
| info | Worth knowing, and often deliberate. It never fails a run. What harms only a loader outside the targets is info. |

One cause is one finding, with a count. At most ten findings of one rule and level are listed for a folder; the rest are counted. A missing file is never a finding, and a rule that needs a missing or unreadable file stays quiet. A rule that throws is reported as \`internal-error\`, and the others still run.

A **safe** fix has one right answer and changes nothing that loads; only those run in \`fix\` and on save. All others are unsafe.
`;

function section({ name, severity, when, quiet, fixes }) {
  const { files, targets } = RULE_CASES[name]?.faults[0] ?? {};
  const example =
    files && check(folderOf(files, targets && { targets }, WITH_LIBRARY)).find(({ rule }) => rule === name).message;
  const lines = [`- **Level:** ${severity}`, quiet && `- **Quiet when:** ${quiet}`, fixes && `- **Fixes:** ${fixes}`];
  return [
    `### ${name}`,
    when,
    lines.filter(Boolean).join('\n'),
    example && `For example:\n\n\`\`\`text\n${example}\n\`\`\``,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function rulesPage() {
  const groups = Object.entries(RULE_GROUPS).map(
    ([title, rules]) => `## ${title}\n\n${rules.map(section).join('\n\n')}\n`,
  );
  return [INTRODUCTION, ...groups].join('\n');
}

function configurationSchema() {
  const list = (description, items) => ({ description, type: 'array', items });
  const closed = (properties) => ({ type: 'object', additionalProperties: false, properties });
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Tokenizer Lens configuration',
    ...closed({
      $schema: { type: 'string' },
      targets: list('The loaders that the folder must work in. The default is v5 and tokenizers.', {
        enum: TARGET_NAMES,
      }),
      rules: {
        description: "Another level for a rule's findings.",
        ...closed(Object.fromEntries(RULE_NAMES.map((name) => [name, { $ref: '#/definitions/level' }]))),
      },
      ignore: list('Findings to leave out. Every field that is given must match.', {
        minProperties: 1,
        ...closed({
          rule: { enum: RULE_NAMES },
          token: { type: 'string', description: 'The token that the finding is about.' },
          file: { type: 'string', description: "A file's name, or its path from this file." },
        }),
      }),
      placeholders: list('More placeholder families, with {n} where the number stands.', {
        type: 'string',
        pattern: '\\{n\\}',
      }),
    }),
    definitions: { level: { enum: ['off', 'info', 'warning', 'error'] } },
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}

export const GENERATED = { 'docs/rules.md': rulesPage(), 'schemas/tokenizer-lens.schema.json': configurationSchema() };
