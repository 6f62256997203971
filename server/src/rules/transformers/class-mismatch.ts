import { firstDifference, ORDINARY_TEXTS, PROSE_AND_CODE } from '../../analysis/pipeline/small-encoding';
import { isDefinedToken } from '../../analysis/tokens/ids';
import { setSettings } from '../../edits/settings';
import type { Severity, TargetName } from '../../folder/configuration';
import type { Folder } from '../../folder/folder';
import { loadsOf } from '../../loaders/loads';
import { lowercases, splittingOf } from '../../loaders/recipe';
import { titleOf } from '../../loaders/targets';
import {
  chooseClass,
  GENERIC_CLASS,
  namedClass,
  overrulesGenericClass,
  type Version,
} from '../../loaders/transformers/class-choice';
import { spelledOut } from '../../phrases/results';
import { place } from '../../text/span';
import { quote } from '../../text/wording';
import { type Draft, type Fix, type Rule, severityFor } from '../rule';
import { classPlace } from '../support/reporting';

export const classMismatch: Rule = {
  name: 'class-mismatch',
  severity: 'error',
  when: "transformers 5 rebuilds the pipeline from the class, and text is lost: Llama's class over a byte-level vocabulary drops every space, and RoBERTa's over WordPiece splits every word into characters. It is a warning where the class gives prose or code other IDs than `tokenizer.json` does, and info where only white space at the start of a text, or rare characters, differ.",
  quiet: '`model_type` forces the generic class.',
  fixes: `Use \`${GENERIC_CLASS}\`, where that takes effect.`,
  check(folder) {
    const { target, python } = loadsOf(folder).v5;
    const { rebuild } = python;
    return rebuild?.losesText ? [draft(folder, target, rebuild.effect, severityFor(folder, [target], 'error'))] : [];
  },
  askLibrary(folder) {
    const inFile = loadsOf(folder).library?.recipe();
    if (!inFile || 'unknown' in inFile || loadsOf(folder).v5.python.rebuild?.losesText) return [];
    for (const { target, recipe, python } of loadsOf(folder).targeted) {
      const built = recipe();
      // Another case is `case-mismatch`'s to report.
      if ('unknown' in built || splittingOf(built) === splittingOf(inFile) || lowercases(built) !== lowercases(inFile))
        continue;
      const found = firstDifference(folder, [built, inFile], ORDINARY_TEXTS);
      const effect = found
        ? `makes ${quote(found.text)} ${spelledOut(found.sides[0])}, where the file gives ${spelledOut(found.sides[1])}`
        : python?.rebuild?.effect;
      if (effect)
        return [draft(folder, target, effect, found && PROSE_AND_CODE.includes(found.text) ? 'warning' : 'info')];
    }
    return [];
  },
};

function draft(folder: Folder, target: TargetName, effect: string, severity: Severity): Draft {
  const choice = chooseClass(folder, target as Version);
  const named = choice.forced ? undefined : namedClass(folder);

  const fixes = target === loadsOf(folder).v5.target ? genericClass(folder) : [];
  const name = named ? quote(named.node.value) : `the ${choice.name} of this model_type`;
  return {
    at: named
      ? place(named.file, named.node)
      : (folder.placeOfSetting('modelConfig', 'model_type') ?? classPlace(folder)),
    severity,
    message: `With ${name}, ${titleOf(target)} replaces the pipeline of tokenizer.json with the class's own, which ${effect}.${fixes.length ? ` "${GENERIC_CLASS}" keeps the file's pipeline.` : ''}`,
    fixes,
  };
}

function genericClass(folder: Folder): Fix[] {
  // The class's default roles go with it, so those that are tokens are written out.
  const { specials } = loadsOf(folder).v5;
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
