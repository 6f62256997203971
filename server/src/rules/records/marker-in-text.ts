import { type Match, tokenFinder } from '../../analysis/chat/template-mentions';
import { saidIn } from '../../analysis/dataset/said';
import type { Turn } from '../../analysis/dataset/shapes';
import type { Trainer } from '../../analysis/dataset/trainer';
import { type TextExample } from '../../analysis/dataset/trainer';
import { rolesOf } from '../../analysis/tokens/catalog';
import { quote } from '../../text/wording';
import { printedTokens } from '../model/untrained-token';
import type { Flaw, Rule } from '../rule';

/** Rows hold these on purpose. */
const WRITTEN_ON_PURPOSE = /think|thought|reason|image|img|vision|video|audio/i;

export const markerInText: Rule = {
  name: 'marker-in-text',
  severity: 'warning',
  when: 'A special token that the template prints, or that holds a role, is spelt out in a message, as when the rows went through a template already. Or a text starts with BOS, and the tokenizer adds another.',
  quiet:
    'A `text` row is a whole rendered chat; the token marks reasoning or media; it is a special token of your own.',
  harm: ['spells out a marker', 'spell out a marker'],
  checkRecord(record) {
    for (const example of record.examples) {
      const flaw = example.source.turns
        ? inMessages(record.trainer, example.source.turns)
        : doubledBos(record.trainer, example);
      if (flaw) return flaw;
    }
    return undefined;
  },
};

function inMessages({ folder, load }: Trainer, turns: Turn[]): Flaw | undefined {
  const isMarker = ({ content }: Match) => {
    const token = load.added.tokens.get(content);
    if (!token?.flags.special || WRITTEN_ON_PURPOSE.test(content)) return false;
    return printedTokens(folder).has(content) || rolesOf(load, content).length > 0;
  };
  for (const { text, path } of turns.flatMap(saidIn)) {
    const token = tokenFinder(folder)(text).find(isMarker)?.content;
    if (token === undefined) continue;
    const fact = `A message spells out ${quote(token)}, which the model receives as the special token itself.`;
    return { token, path, fact, remedy: 'Take it out: the chat template writes the markers.' };
  }
  return undefined;
}

function doubledBos({ load }: Trainer, { ids: [first, second], text, source: side }: TextExample): Flaw | undefined {
  const token = first === second && first !== undefined ? load.added.contentOf(first) : undefined;
  if (token === undefined || !load.wrapping?.before.includes(token) || !text.startsWith(token)) return undefined;
  return {
    cause: 'bos',
    token,
    path: 'prompt' in side && side.prompt !== undefined ? ['prompt'] : ['text'],
    fact: `The text starts with ${quote(token)}, and the tokenizer adds another, so the model gets it twice.`,
    remedy: 'Take it out of the text.',
  };
}
