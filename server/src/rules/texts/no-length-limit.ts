import { setSettings } from '../../edits/settings';
import { architectureOf } from '../../loaders/models/architectures';
import { integerOf, isSet, stringOf } from '../../syntax/json/nodes';
import { place } from '../../text/span';
import { count } from '../../text/wording';
import type { Rule } from '../rule';
import { modelPlace } from '../support/reporting';

export const noLengthLimit: Rule = {
  name: 'no-length-limit',
  severity: 'info',
  when: 'A model with a table of positions, such as BERT or GPT-2, has `model_max_length` unset or beyond them.',
  fixes: 'Set it.',
  check(folder) {
    const architecture = architectureOf(folder);
    const key = folder.setting('modelConfig', 'max_position_embeddings') ? 'max_position_embeddings' : 'n_positions';
    const positions = integerOf(folder.setting('modelConfig', key));
    const kind = stringOf(folder.setting('modelConfig', 'position_embedding_type')) ?? 'absolute';
    if (
      !architecture?.absolutePositions ||
      positions === undefined ||
      kind !== 'absolute' ||
      folder.facts('tokenizerConfig')?.whole === false
    )
      return [];

    const limit =
      positions -
      (architecture.positionsFollowPad ? (integerOf(folder.setting('modelConfig', 'pad_token_id')) ?? 1) + 1 : 0);
    const setting =
      folder.setting('tokenizerConfig', 'model_max_length') ?? folder.setting('tokenizerConfig', 'max_len');
    if (isSet(setting) && (setting.type !== 'number' || setting.value <= limit)) return [];
    const state = setting?.type === 'number' && setting.value < 1e20 ? `is ${setting.value}` : 'sets no limit';
    const title = `Set model_max_length to ${limit}`;
    return [
      {
        at: setting
          ? place(folder.configName, setting)
          : (folder.placeOfSetting('modelConfig', key) ?? modelPlace(folder)),
        message: `The model takes ${count(limit, 'token')}, but model_max_length ${state}, so truncation=True lets a longer text through, and the model raises on it. ${title}.`,
        fixes: [
          { title, plan: () => ({ edits: setSettings(folder, folder.configName, [['model_max_length', limit]]) }) },
        ],
      },
    ];
  },
};
