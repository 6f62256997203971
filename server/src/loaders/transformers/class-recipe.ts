import type { Folder } from '../../folder/folder';
import type { FolderFile } from '../../formats/binary-file';
import { withDefaults } from '../../formats/mention';
import { type PlainStep, stepsOf } from '../../formats/pipeline/sections';
import { PIECE_TYPE } from '../../formats/sentencepiece/proto';
import { TextFile } from '../../formats/text-file';
import { Vocabulary } from '../../formats/vocabulary';
import { get, isSet, plain, stringOf } from '../../syntax/json/nodes';
import { isDefined } from '../../text/collections';
import { quote } from '../../text/wording';
import { type Base } from '../added-vocabulary';
import type { Wrapping } from '../library-load';
import type { Outcome } from '../load';
import { type NoRecipe, type Recipe, recipeInFile, STEP_SECTIONS } from '../recipe';
import { type PartName, probedClass, probedPart, probedSource, type ProbedSource } from './probed-pipelines';
import type { Tokens } from './tokens';

/** Settings that change how any class encodes, in ways that we do not follow. */
const NOT_FOLLOWED = ['split_special_tokens', 'fix_mistral_regex', 'from_slow'];

class Unknown extends Error {}

function unknown(reason: string): never {
  throw new Unknown(reason);
}

/** What one version of transformers builds from a folder. */
export function classRecipe(folder: Folder, tokens: Tokens, verdict: Outcome): Recipe | NoRecipe {
  try {
    if (verdict === 'raises') unknown('it does not load this folder');
    if (tokens.choice.kind === 'unmodelled') unknown('it runs Python code that we do not model');
    const {
      vocabulary,
      added: { base },
    } = tokens;
    const file = vocabulary && folder.file(vocabulary.file);
    if (!base || !file) unknown('the folder has no vocabulary whose IDs we know');
    return build(
      folder,
      { ...tokens, vocabulary, base, file },
      probedSource(folder, tokens) ??
        unknown(`we do not model what ${tokens.choice.name ?? 'its class'} makes of ${tokens.vocabularyFiles[0]}`),
    );
  } catch (error) {
    if (error instanceof Unknown) return { unknown: error.message };
    throw error;
  }
}

/** Tokens whose IDs we know, with the vocabulary under them and its file. */
type KnownTokens = Tokens & { vocabulary: Vocabulary; base: Base; file: FolderFile };

function build(folder: Folder, tokens: KnownTokens, source: ProbedSource): Recipe {
  const others = {
    ...Object.fromEntries(NOT_FOLLOWED.map((key) => [key, false])),
    ...probedClass(tokens)?.otherSettings,
  };
  for (const [key, usual] of Object.entries(others)) {
    const node = folder.setting('tokenizerConfig', key);
    if (isSet(node) && JSON.stringify(plain(node)) !== JSON.stringify(usual))
      unknown(`we do not model the setting ${key}`);
  }
  const { added, vocabulary, base, file, specials } = tokens;
  if (added.appended > 0 && vocabulary.size !== vocabulary.highestId + 1)
    unknown('the vocabulary skips or repeats IDs');

  const own =
    file instanceof TextFile && file.facts.pipeline
      ? recipeInFile(file, vocabulary, file.facts.pipeline, added)
      : recipeOfTables(folder, tokens);
  const tokenFor = (name: string) => {
    const role = /^<\$(\w+)>$/.exec(name)?.[1];
    return role ? (specials.roles.get(role)?.content ?? unknown(`the class needs a ${role} token`)) : name;
  };
  const partOf = (name: PartName) => {
    const part = probedPart(folder, source, name);
    return part === 'unknown' ? unknown('its settings have values that we do not model') : part;
  };

  const steps = Object.fromEntries(
    STEP_SECTIONS.map((section) => [section, stepFrom(partOf(section), own.steps[section], charsmapOf(file))]),
  );

  // The library normalized these tokens before the class changed its normalizer, and matches them in that form.
  const isPatched = tokens.followsArray && JSON.stringify(steps.normalizer) !== JSON.stringify(own.steps.normalizer);
  if (isPatched && own.added().some(({ flags }) => flags.normalized))
    unknown('it changes the normalizer after it has read the added tokens');

  const model = partOf('model') as Recipe['model'] | 'file';
  const wrapping = partOf('wrapping') as Wrapping | 'file';
  const sides = wrapping === 'file' ? undefined : [wrapping.before, wrapping.after].map((side) => side.map(tokenFor));
  // A converter of version 4 may write its post-processor before the added tokens have their IDs.
  const ids = tokens.version === 'v4' && !tokens.followsArray ? base : added;
  const idOf = (content: string) => ids.idOf(content) ?? unknown(`we cannot tell the ID of ${quote(content)}`);
  return {
    ...own,
    steps: { ...own.steps, ...steps, ...(sides && { post_processor: wrapperOf(sides, idOf) }) },
    model: model === 'file' ? own.model : withUnknown(model, tokens, tokenFor),
    wrappingIds: sides ? (sides.map((side) => side.map(idOf)) as Recipe['wrappingIds']) : own.wrappingIds,
  };
}

function withUnknown(
  model: Recipe['model'],
  { version, choice, vocabulary, file }: KnownTokens,
  tokenFor: (name: string) => string,
): Recipe['model'] {
  const { trainer } = file.facts;
  // The converters of version 4 take it from the SentencePiece model, unless they name the first pieces themselves.
  const piece = version === 'v4' && !choice.firstPieces ? trainer?.roles.unk : undefined;
  if (typeof model.unk_token === 'string')
    return { ...model, unk_token: model.unk_token === '<unk>' && piece ? piece : tokenFor(model.unk_token) };
  return model.type === 'Unigram' && piece ? { ...model, unk_id: vocabulary.idOf(piece) } : model;
}

function charsmapOf({ facts: { root, trainer } }: FolderFile): string | undefined {
  const written = stepsOf(root, 'normalizer').map((node) => stringOf(get(node, 'precompiled_charsmap')));
  return trainer?.charsmap() ?? written.find(isDefined);
}

function stepFrom(part: unknown, written: unknown, charsmap: string | undefined): unknown {
  const probed = part as PlainStep | null;
  const own = written as PlainStep | null;
  if (part === 'file') return written;
  if (probed?.patch) return own?.type === (probed.patch as PlainStep).type ? { ...own, ...probed.patch } : written;
  if (probed?.type === 'Precompiled') return charsmap ? { ...probed, precompiled_charsmap: charsmap } : null;
  if (!Array.isArray(probed?.normalizers)) return part;
  return { ...probed, normalizers: probed.normalizers.map((inner) => stepFrom(inner, null, charsmap)).filter(Boolean) };
}

function wrapperOf([before = [], after = []]: string[][], idOf: (content: string) => number): PlainStep {
  const named = (id: string) => ({ SpecialToken: { id, type_id: 0 } });
  const single = [...before.map(named), { Sequence: { id: 'A', type_id: 0 } }, ...after.map(named)];
  const entries = [...before, ...after].map((id) => [id, { id, ids: [idOf(id)], tokens: [id] }] as const);
  return { type: 'TemplateProcessing', single, pair: single, special_tokens: Object.fromEntries(entries) };
}

/** The tables of a folder without tokenizer.json. The class brings all else. */
function recipeOfTables(
  folder: Folder,
  { version, choice, added, specials, vocabulary, base, file: source }: KnownTokens,
): Recipe {
  const { trainer } = source.facts;
  const listed = vocabulary.format === 'json' ? folder.facts('merges')?.merges : undefined;
  if (listed && version === 'v4') {
    const isRegular =
      listed.partsOf(0).length === 0 &&
      folder.textOf(listed.file).bytes.at(-1) === 0x0a &&
      listed.check(vocabulary).malformed.length === 0;
    if (!isRegular || listed.entries.count > (choice.mostMerges ?? Infinity) + 1)
      unknown('it skips lines of merges.txt');
  }
  if (trainer && choice.firstPieces && vocabulary.idOf('\t') === undefined)
    unknown('it changes pieces of the SentencePiece model');

  // Version 5 passes these pieces on as a list of special tokens, and a list in the files takes its place.
  const isOverridden = version === 'v5' && !choice.generic && specials.used.some(({ shape }) => shape === 'list');
  const matchedWhole = (trainer && !isOverridden ? trainer.types : []).flatMap((type, id) => {
    if (type !== PIECE_TYPE.control && type !== PIECE_TYPE.userDefined) return [];
    const flags = withDefaults({ special: type === PIECE_TYPE.control, normalized: false });
    return [{ content: vocabulary.contentAt(id), id, flags, source: undefined }];
  });
  const isDemoted = (entry: number) => choice.demotesNumberCommas && /\d,$/.test(vocabulary.contentAt(entry));
  return {
    steps: { normalizer: null, pre_tokenizer: null, decoder: null, post_processor: null },
    model: { type: '' },
    source,
    vocabulary,
    moreEntries: Array.from(
      { length: base.highestId - vocabulary.highestId },
      (_, index) => base.contentOf(vocabulary.highestId + 1 + index) ?? unknown('the vocabulary skips IDs'),
    ),
    scoreOf: (entry) => (trainer?.scores[entry] ?? 0) - (isDemoted(entry) ? 100 : 0),
    merges: listed
      ? { listed, text: folder.textOf(listed.file) }
      : trainer && (version === 'v4' ? 'by-score' : 'by-id'),
    added: () => [...matchedWhole.filter(({ content }) => !added.tokens.has(content)), ...added.tokens.values()],
    wrappingIds: [[], []],
  };
}
