import type { JsonObject } from '../../syntax/json/nodes';
import type { JsonFormat } from '../format';
import { nameMention } from '../mention';
import type { Reading } from '../reading';

/** The settings of a processor, and of its parts for images, video and audio. */
function read(reading: Reading, root: JsonObject): void {
  for (const { key, value } of root.members) {
    if (key.value.endsWith('_token') && value.type === 'string' && value.value)
      reading.facts.mentions.push(nameMention(reading.file, 'processor', key.value, value));
  }
}

export const processorConfigFormat: JsonFormat = { name: 'processor_config.json', content: 'json', read };
export const preprocessorConfigFormat: JsonFormat = { name: 'preprocessor_config.json', content: 'json', read };
