import { isDefinedToken } from '../../analysis/tokens/ids';
import { setSettings } from '../../edits/settings';
import type { Folder } from '../../folder/folder';
import { loadsOf } from '../../loaders/loads';
import { chooseClass, GENERIC_CLASS, namedClass, overrulesGenericClass } from '../../loaders/transformers/class-choice';
import { place } from '../../text/span';
import { quote } from '../../text/wording';
import { severityFor, type Fix, type Rule } from '../rule';

export const classMismatch: Rule = {
  name: 'class-mismatch',
  severity: 'error',
  when: "transformers 5 rebuilds the pipeline from the class, and text is lost: Llama's class over a byte-level vocabulary drops every space. Where only the splitting differs, it is info.",
  quiet: '`model_type` forces the generic class.',
  fixes: `Use \`${GENERIC_CLASS}\`, where that takes effect.`,
  check(folder) {
    const { rebuild } = loadsOf(folder).of('v5')!.pipeline;
    const choice = chooseClass(folder, 'v5');
    const named = choice.forced ? undefined : namedClass(folder);
    const type = folder.setting('modelConfig', 'model_type');
    const at = named ? place(named.file, named.node) : type && place(folder.nameOf('modelConfig')!, type);
    if (!rebuild || !at) return [];
    const fixes = genericClass(folder);
    const name = named ? quote(named.node.value) : `the ${choice.name} of this model_type`;
    return [
      {
        at,
        severity: rebuild.losesText ? severityFor(folder, ['v5'], 'error') : 'info',
        message: `With ${name}, transformers 5 replaces the pipeline of tokenizer.json with the class's own, which ${rebuild.effect}.${fixes.length ? ` "${GENERIC_CLASS}" keeps the file's pipeline.` : ''}`,
        fixes,
      },
    ];
  },
};

function genericClass(folder: Folder): Fix[] {
  // The class's default roles go with it, so those that are tokens are written out.
  const { specials } = loadsOf(folder).of('v5')!;
  const defaults = [...specials.roles].filter(
    ([, { mention, content }]) => !mention && isDefinedToken(folder, content),
  );
  const settings = [
    ['tokenizer_class', GENERIC_CLASS],
    ...defaults.map(([role, { content }]) => [`${role}_token`, content]),
  ] as [string, string][];
  if (overrulesGenericClass(folder)) return [];
  return [
    {
      title: `Use "${GENERIC_CLASS}"`,
      plan: () => ({ edits: setSettings(folder, folder.configName, settings), intent: { realigns: true } }),
    },
  ];
}
