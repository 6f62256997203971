import { tokenFinder } from '../../analysis/chat/template-mentions';
import { saidIn } from '../../analysis/dataset/said';
import { Folder } from '../../folder/folder';
import { list, quote } from '../../text/wording';
import type { Rule } from '../rule';

export const unknownText: Rule = {
  name: 'unknown-text',
  severity: 'warning',
  when: 'A letter, digit, punctuation mark or symbol in a row becomes the unknown token, or vanishes, when it is encoded alone.',
  harm: ['loses characters', 'lose characters'],
  checkRecord({ trainer, examples }) {
    // The characters of an added token are never encoded by themselves.
    const spoken = examples.flatMap(({ source: side }) =>
      side.turns ? side.turns.flatMap(saidIn).map(({ text }) => text) : [side.prompt ?? '', side.text],
    );
    const lost = spoken.flatMap((text) =>
      trainer.characters.lostIn(text).length ? trainer.characters.lostIn(withoutTokens(trainer.folder, text)) : [],
    );
    const loss = lost[0]?.[1];
    if (!loss) return undefined;
    const characters = [...new Set(lost.filter(([, other]) => other === loss).map(([character]) => quote(character)))];
    const effect = loss === 'vanishes' ? 'drops' : 'puts the unknown token in place of';
    return {
      cause: loss,
      token: lost[0]?.[0],
      fact: `The tokenizer ${effect} ${list(characters)}, so the model never sees ${characters.length > 1 ? 'them' : 'it'}.`,
      remedy: 'Replace such characters, or use a model whose vocabulary has them.',
    };
  },
};

const withoutTokens = (folder: Folder, text: string): string =>
  tokenFinder(folder)(text).reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
