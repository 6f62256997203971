import { placeOf } from '../analysis/tokens/mentions';
import { hasName } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { BYTE_ALPHABET, BYTE_TOKENS } from '../text/byte-level';
import { quote } from '../text/wording';
import { severityFor, type Rule } from './rule';

const occursInUtf8 = (_: string, byte: number): boolean => byte < 0xf5 && byte !== 0xc0 && byte !== 0xc1;

export const missingUnk: Rule = {
  name: 'missing-unk',
  severity: 'error',
  when: "The model's unknown token is not in its vocabulary.",
  quiet: 'The vocabulary has every byte, so the token is never needed.',
  check(folder) {
    const facts = folder.facts('tokenizer');
    const { vocabulary, pipeline } = facts ?? {};
    const unknown = facts?.mentions.filter(hasName).find(({ kind }) => kind === 'model');
    if (!facts?.whole || !vocabulary || !pipeline || !unknown || vocabulary.idOf(unknown.content) !== undefined)
      return [];
    const hasAll = (alphabet: readonly string[]) =>
      alphabet.filter(occursInUtf8).every((entry) => vocabulary.idOf(entry) !== undefined);
    if (
      facts.merges &&
      ((pipeline.byteLevel && hasAll(BYTE_ALPHABET)) || (pipeline.byteFallback && hasAll(BYTE_TOKENS)))
    )
      return [];
    const harmed = loadsOf(folder)
      .all.filter(({ followsArray }) => followsArray)
      .map(({ target }) => target);
    return [
      {
        at: placeOf(unknown),
        token: unknown.content,
        severity: severityFor(folder, harmed, 'error'),
        message: `The model's unk_token ${quote(unknown.content)} is not in model.vocab, so encoding raises at the first character that the vocabulary lacks; being an added token does not help. Name an entry of the vocabulary.`,
      },
    ];
  },
};
