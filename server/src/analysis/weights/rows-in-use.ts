import type { Folder } from '../../folder/folder';
import { loadsOf } from '../../loaders/loads';
import { architectureOf, PROBED_MODELS } from '../../loaders/models/architectures';
import { membersOf } from '../../syntax/json/nodes';
import { entryOf } from '../../text/collections';
import { isDelimited } from '../../text/token-shape';
import { hasProcessorFile } from '../processors/processor';
import { nameMentions } from '../tokens/mentions';
import { modelOf } from './embedding';

const MEDIA_TOKEN = /image|video|audio|vision/i;

/** A text-only model may share its tokenizer with one that sees. It never meets the tokens for that. */
export const isIdleMediaToken = (folder: Folder, content: string): boolean =>
  isDelimited(content) &&
  MEDIA_TOKEN.test(content) &&
  isTextOnly(modelOf(folder) ?? folder) &&
  !nameMentions(folder, content).some(({ kind }) => kind === 'template' || kind === 'post-processor');

export function isTextOnly(model: Folder): boolean {
  const keys = membersOf(model.facts('modelConfig')?.root).map(({ key }) => key.value);
  const seesByType = entryOf(PROBED_MODELS.processorByType, model.modelType);
  return (
    architectureOf(model) !== undefined &&
    !seesByType &&
    !hasProcessorFile(model) &&
    !keys.some((key) => MEDIA_TOKEN.test(key))
  );
}

/** The rows that the tokens need, but for idle ones at the end. */
export function rowsInUse(folder: Folder): number | undefined {
  const added = loadsOf(folder).known?.added;
  if (!added) return undefined;
  let { rows } = added;
  while (rows && isIdleMediaToken(folder, added.contentOf(rows - 1) ?? '')) rows--;
  return rows;
}
