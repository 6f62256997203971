import { booleanOf } from '../json/nodes';
import type { Folder } from './folder';
import type { Load } from './load';

export interface Wrapping {
  before: string[];
  after: string[];
}

/** The tokens that a loader puts around every text that it encodes; nothing where we do not know. */
export function wrappingOf(folder: Folder, load: Load): Wrapping | undefined {
  const { choice, specials } = load;
  const pipeline = folder.facts('tokenizer')?.pipeline;
  if (!load.known || !pipeline || choice.wraps === 'own' || load.vocabulary?.file !== folder.nameOf('tokenizer'))
    return undefined;
  if (!choice.wraps)
    return {
      before: pipeline.before.map(({ content }) => content),
      after: pipeline.after.map(({ content }) => content),
    };
  const added = (role: string, byDefault: boolean) => {
    const token = specials.roles.get(role)?.content;
    return token && (booleanOf(folder.setting('tokenizerConfig', `add_${role}_token`)) ?? byDefault) ? [token] : [];
  };
  return { before: added('bos', choice.wraps === 'bos'), after: added('eos', false) };
}
