import { addedIn, encodeSmall } from '../../analysis/pipeline/small-encoding';
import { tokenizerFor } from '../../analysis/pipeline/tokenizer-json';
import { Folder } from '../../folder/folder';
import { vocabSize } from '../../folder/generation';
import { FILE } from '../../formats/file-kinds';
import { CHECK_TEXT, isKnownHash } from '../../loaders/llama-cpp/converter';
import { LLAMA_CPP_BUILD } from '../../loaders/llama-cpp/refusals';
import { loadsOf } from '../../loaders/loads';
import type { Recipe } from '../../loaders/recipe';
import { COPY_PIECES } from '../../phrases/exports';
import { list, quote } from '../../text/wording';
import type { Draft, Rule } from '../rule';
import { classPlace, modelPlace } from '../support/reporting';
import { placeOfToken } from './export-drafts';

export const exportFails: Rule = {
  name: 'export-fails',
  severity: 'error',
  when: "llama.cpp's converter raises: it does not know the architecture, it needs a `tokenizer.model` or a token that is not there, an ID lies past `vocab_size`, or it does not know a byte-level tokenizer. It knows one by the IDs of a fixed text, so a newly trained one fails, and so does an added token that occurs in that text.",
  quiet: 'It knows the architecture, and we do not follow it. "Not checked" then says so.',
  check(folder) {
    const { lacks, needsRoom, added } = loadsOf(folder).conversion ?? {};
    if (lacks)
      return [
        lacks.what === 'pieces'
          ? withoutPieces(folder)
          : lacks.what === 'token'
            ? withoutToken(folder, lacks.name)
            : withoutArchitecture(folder, lacks.name),
      ];
    const size = vocabSize(folder);
    if (!needsRoom || !added || !size || added.rows <= size.size) return [];
    const token = added.contentOf(added.rows - 1);
    const message = `llama.cpp's converter raises, as ${quote(token ?? '')} has ID ${added.rows - 1} and vocab_size is ${size.size}. Call resize_token_embeddings on the model and save it, or remove the token.`;
    return [{ at: size.at, token, message, isMendedLater: true }];
  },
  askLibrary(folder) {
    const { conversion, v5 } = loadsOf(folder);
    const recipe = conversion?.way === 'bytes' ? v5.recipe() : undefined;
    if (!conversion || !recipe || 'unknown' in recipe || !isStrange(folder, recipe)) return [];
    if (conversion.lacksPieces && recipe.model.byte_fallback) return [withoutPieces(folder)];

    const lead = "llama.cpp's converter does not recognise this tokenizer, and raises.";
    const inText = addedIn(recipe, [CHECK_TEXT]).filter(({ content }) => CHECK_TEXT.includes(content));
    // Some base models have runs of spaces as added tokens, so the latest are tried first.
    const latest = inText.toSorted((a, b) => b.id - a.id);
    const without = (count: number) => ({
      ...recipe,
      added: () => recipe.added().filter((token) => !latest.slice(0, count).some((left) => left === token)),
    });
    const last = latest.slice(0, MOST_TRIED).findIndex((_, index) => hasKnownHash(folder, without(index + 1)) === true);
    const tokens = latest.slice(0, last + 1).map(({ content }) => content);
    const [token, ...others] = tokens;
    if (token === undefined)
      return [
        {
          at: classPlace(folder),
          message: `${lead} It knows only the tokenizers of published models. Use the base model's files, or register this one with llama.cpp's convert_hf_to_gguf_update.py.`,
        },
      ];
    const message = `${lead} It goes by the IDs of a fixed text, which holds the added ${others.length ? 'tokens' : 'token'} ${list(tokens.map(quote))}. Before training, remove ${others.length ? 'them' : 'it'}; after it, add the hash that the converter prints to its get_vocab_base_pre.`;
    return [{ at: placeOfToken(folder, token), token, others, message }];
  },
};

const MOST_TRIED = 8;

const withoutPieces = (folder: Folder): Draft => ({
  at: classPlace(folder),
  message: `llama.cpp's converter needs ${FILE.sentencePiece} for this model, and raises without it. ${COPY_PIECES}`,
});

const withoutToken = (folder: Folder, token: string): Draft => ({
  at: modelPlace(folder),
  token,
  message: `llama.cpp's converter looks ${quote(token)} up for this architecture, and raises, as it is no added token here. Give that token its name back.`,
});

const withoutArchitecture = (folder: Folder, name: string): Draft => ({
  at: folder.placeOfSetting('modelConfig', 'architectures') ?? modelPlace(folder),
  message: `llama.cpp's converter does not know the architecture ${quote(name)} as of build ${LLAMA_CPP_BUILD}, and raises. If this is a class of your own, write its base's name here. If the model is newer, use a build that knows it.`,
});

function hasKnownHash(folder: Folder, recipe: Recipe): boolean | undefined {
  const [before, after] = recipe.wrappingIds;
  const ids = encodeSmall(folder, recipe, [CHECK_TEXT])?.[0]?.ids;
  return ids && isKnownHash(folder, [...before, ...ids, ...after]);
}

/** The quick encoding leaves very long entries out, so the whole tokenizer has the last word. */
function isStrange(folder: Folder, recipe: Recipe): boolean {
  const { v5 } = loadsOf(folder);
  const tokenizer =
    hasKnownHash(folder, recipe) === false && !recipe.model.dropout ? tokenizerFor(folder, v5) : undefined;
  if (!tokenizer || 'unknown' in tokenizer) return false;
  const answer = folder.probe('encode', { tokenizer, text: CHECK_TEXT, addSpecialTokens: true });
  return answer !== undefined && 'encoding' in answer && !isKnownHash(folder, answer.encoding.ids);
}
