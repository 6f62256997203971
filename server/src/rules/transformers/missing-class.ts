import { vocabularyFileOf } from '../../analysis/tokens/ids';
import { hasWeights } from '../../analysis/weights/weight-files';
import { setSettings } from '../../edits/settings';
import { FILE } from '../../formats/file-kinds';
import { loadsOf } from '../../loaders/loads';
import { nameTargets } from '../../loaders/targets';
import { GENERIC_CLASS } from '../../loaders/transformers/class-choice';
import { isSet } from '../../syntax/json/nodes';
import { type Rule, severityFor } from '../rule';

export const missingClass: Rule = {
  name: 'missing-class',
  severity: 'warning',
  when: 'There is a vocabulary, but neither `tokenizer_class` nor `model_type` names a class, so `AutoTokenizer` raises. Without weights beside it, it is info.',
  quiet:
    'transformers 5 is the only version among the targets, and there is a `tokenizer.json` or `tokenizer.model`, which it loads without a class.',
  fixes: 'With a `tokenizer.json`: name the generic class.',
  check(folder) {
    const isNamed = (['tokenizerConfig', 'modelConfig'] as const).some(
      (kind) =>
        folder.facts(kind)?.whole === false ||
        ['tokenizer_class', 'model_type', 'auto_map'].some((key) => isSet(folder.setting(kind, key))),
    );
    const vocabulary = vocabularyFileOf(folder);
    if (isNamed || !vocabulary || !folder.nameOf('tokenizerConfig')) return [];

    const { v4, v5 } = loadsOf(folder);
    const needsNoClass = [FILE.tokenizer, FILE.sentencePiece].includes(vocabulary) || folder.nameOf('otherVocabulary');
    const harmed = (needsNoClass ? [v4] : [v5, v4]).map(({ target }) => target);
    if (severityFor(folder, harmed, 'warning') === 'info') return [];

    const hasPipeline = vocabulary === FILE.tokenizer;
    const plan = () => ({ edits: setSettings(folder, folder.configName, [['tokenizer_class', GENERIC_CLASS]]) });
    return [
      {
        at: { file: folder.configName, start: 0, end: 1 },
        severity: hasWeights(folder) ? 'warning' : 'info',
        message: `No file names the tokenizer's class, so AutoTokenizer raises in ${nameTargets(harmed)}. Write "tokenizer_class" here, as the model that ${vocabulary} came from has it.`,
        fixes: hasPipeline ? [{ title: `Use "${GENERIC_CLASS}"`, plan }] : [],
      },
    ];
  },
};
