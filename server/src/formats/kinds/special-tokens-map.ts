import type { JsonFormat } from '../format';
import { readSpecialSettings } from '../special-settings';

export const specialTokensMapFormat: JsonFormat = {
  name: 'special_tokens_map.json',
  content: 'json',
  marksFolder: true,
  hasShape: (members) => members.some(({ key }) => /_token$|_special_tokens$/.test(key.value)),
  read: (reading, root) => readSpecialSettings(reading, root, true),
};
