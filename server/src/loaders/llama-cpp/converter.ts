import type { TargetName } from '../../folder/configuration';
import { Folder } from '../../folder/folder';
import { generatesText, vocabSize } from '../../folder/generation';
import { isReadInFull } from '../../formats/facts';
import { FILE } from '../../formats/file-kinds';
import { withDefaults } from '../../formats/mention';
import { PIECE_TYPE } from '../../formats/sentencepiece/proto';
import { quote } from '../../text/wording';
import { AddedVocabulary } from '../added-vocabulary';
import type { LibraryLoad } from '../library-load';
import type { Load, Target } from '../load';
import { allRoles } from '../specials';
import { transformers5 } from '../transformers/versions';
import converter from './converter.json';
import { type Export, type ExportedKind, kindOfType } from './export';
import { asLoaded } from './runtime';
import { convertedRoles, convertedSpace, convertedTemplates, convertedWrapping } from './settings';
import { type Architecture, architectureOf, convertedAs, isConvertible, type Way, wayFor } from './ways';

/** The converter knows a byte-level tokenizer by a hash of this text's IDs. */
export const CHECK_TEXT = converter.checkText;

export const isKnownHash = (folder: Folder, ids: number[]): boolean =>
  converter.hashes.includes(folder.host.sha256(`[${ids.join(', ')}]`));

export interface Conversion extends Load {
  /** None where the converter raises, or where we cannot tell. */
  way?: Way;
  /** It raises, since it lacks this. */
  lacks?: { what: 'pieces' } | { what: 'architecture' | 'token'; name: string };
  /** Its architecture takes tokenizer.model, and none is there. */
  lacksPieces: boolean;
  /** It raises on a token past vocab_size, and does not just leave it out. */
  needsRoom: boolean;
  result?: Export;
  /** Why we cannot tell what it does, as the end of a sentence. */
  unknown?: string;
}

/** llama.cpp, after its converter has read the folder. That runs transformers 5 for all but SentencePiece models. */
export const llamaCpp: Target<Conversion | undefined> = {
  name: 'llama.cpp' as TargetName,
  title: 'llama.cpp',
  load(folder, loads) {
    const isOn = folder.configuration.targets.includes(llamaCpp.name) || folder.nameOf('gguf') !== undefined;
    return isOn && folder.subject.kind === 'folder' ? convert(folder, loads.by(transformers5)) : undefined;
  },
};

const looksSpecial = (content: string): boolean =>
  /^(<pad>|<mask>|<2mass>|\[@BOS@\]|<\|[^]*\|>|<｜[^]*｜>|<unused[^]*>)$/.test(content);

function whyUnmodelled(
  folder: Folder,
  family: Architecture | undefined,
  way: Way | undefined,
  python: LibraryLoad,
): string | undefined {
  const architecture = architectureOf(folder);
  if (architecture === undefined) return 'no config.json names its "architectures"';
  if (!family)
    return isConvertible(folder)
      ? `we do not follow how it converts ${quote(architecture)}`
      : `build ${converter.build} does not know ${quote(architecture)}`;
  if (!folder.nameOf('tokenizer') && folder.nameOf('otherVocabulary'))
    return `we do not read ${folder.nameOf('otherVocabulary')}`;
  if (!folder.documents.every(({ facts }) => isReadInFull(facts))) return 'a file of the folder cannot be read';
  if (way === 'pieces')
    return folder.file(FILE.sentencePiece)?.facts.vocabulary ? undefined : `${FILE.sentencePiece} cannot be read`;
  if (!way && family.ways[0] !== 'pieces') return `${FILE.tokenizer} is not of the kind that it expects`;
  return way && !(python.known && python.verdict !== 'raises')
    ? 'we cannot tell which IDs transformers 5 gives it'
    : undefined;
}

/** A later table writes over an earlier one, by ID. */
function fromPieces(
  folder: Folder,
  { isPhi }: Architecture,
): Pick<Export, 'vocabulary' | 'kindOf' | 'isByte'> & { added: AddedVocabulary } {
  const { vocabulary, trainer } = folder.factsOf(FILE.sentencePiece);
  const kinds = ['addedTokens', 'tokenizerConfig', ...(isPhi ? (['tokenizer'] as const) : [])] as const;
  const byId = new Map(
    kinds.flatMap((kind) => folder.facts(kind)?.table?.entries ?? []).map((entry) => [entry.id, entry]),
  );
  const added = new AddedVocabulary(vocabulary);
  added.put(
    [...byId].map(([id, source]) => {
      const special =
        source.table !== 'added' && (source.flags?.special === true || (!isPhi && looksSpecial(source.content)));
      return { id, source, content: source.content, flags: withDefaults({ special }) };
    }),
  );
  const kindOf = (id: number) => {
    const token = added.tokens.get(byId.get(id)?.content ?? '');
    return token ? (token.flags.special ? 'control' : 'visible') : kindOfType(trainer?.types[id]);
  };
  return { added, vocabulary, kindOf, isByte: (id) => trainer?.types[id] === PIECE_TYPE.byte };
}

function fromTransformers({ added, specials, vocabulary }: LibraryLoad, way: Way): ReturnType<typeof fromPieces> {
  const named = new Set(
    [...allRoles({ specials }).map(([, token]) => token), ...specials.listed].map(({ content }) => content),
  );
  const kindOf = (id: number): ExportedKind => {
    const token = added.tokens.get(added.contentOf(id) ?? '');
    if (!token) return 'plain';
    if (way === 'bytes') return token.flags.special || looksSpecial(token.content) ? 'control' : 'visible';
    return named.has(token.content) ? 'control' : id < (added.base?.size ?? 0) ? 'plain' : 'visible';
  };
  return { added, vocabulary, kindOf, isByte: () => false };
}

function lackIn(
  folder: Folder,
  family: Architecture | undefined,
  way: Way | undefined,
  python: LibraryLoad,
): Conversion['lacks'] {
  const architecture = architectureOf(folder);
  // A GGUF file in the folder shows that some other build knows it.
  if (architecture !== undefined && !isConvertible(folder))
    return folder.nameOf('gguf') ? undefined : { what: 'architecture', name: architecture };
  if (whyUnmodelled(folder, family, way, python)) return undefined;
  const name = Object.values(family?.roles ?? {}).find((content) => !python.added.tokens.has(content));
  return name !== undefined ? { what: 'token', name } : way ? undefined : { what: 'pieces' };
}

const MODELS: Record<Way, string> = { pieces: 'llama', unscored: 'llama', merges: 'gemma4', bytes: 'gpt2' };

function convert(folder: Folder, python: LibraryLoad): Conversion {
  const family = convertedAs(folder);
  const way = family && wayFor(folder, family);
  const lacks = lackIn(folder, family, way, python);
  const unknown = lacks ? undefined : whyUnmodelled(folder, family, way, python);
  const common = {
    target: llamaCpp.name,
    specials: python.specials,
    templates: convertedTemplates(folder),
    failures: [],
    lacksPieces: !unknown && family?.ways[0] === 'pieces' && way !== 'pieces',
    needsRoom: way === 'bytes' || family?.isPhi === true,
  };
  if (unknown || lacks || !family || !way)
    return {
      ...common,
      unknown,
      lacks,
      added: new AddedVocabulary(undefined),
      known: false,
      stopIds: [],
      verdict: unknown ? 'unknown' : 'raises',
    };

  const { added, ...tokens } = way === 'pieces' ? fromPieces(folder, family) : fromTransformers(python, way);
  const size = (way === 'pieces' ? (vocabSize(folder)?.size ?? tokens.vocabulary?.size) : undefined) ?? Infinity;
  const fallbacks = Object.entries(family.roles ?? {}).map(
    ([role, content]) => [role, added.idOf(content) ?? NaN] as const,
  );
  const roleIds = new Map([...fallbacks, ...convertedRoles(folder, size)]);
  if (family.eotId) roleIds.set('eot', family.eotId);
  const written = {
    ...tokens,
    ...convertedWrapping(folder),
    kindOf: (id: number) => (family.visible?.includes(added.contentOf(id) ?? '') ? 'visible' : tokens.kindOf(id)),
    isEmbedder: !generatesText(folder),
    contentOf: (id: number) => (id < size ? added.contentOf(id) : undefined),
    roleIds,
    templates: common.templates,
    lacksScores: way === 'unscored',
    addsSpace: MODELS[way] === 'llama' ? convertedSpace(folder, family) : undefined,
    mayStrip: family.isPhi === true,
  };
  const result = asLoaded(written, MODELS[way], (content) => added.idOf(content));
  return { ...common, way, added, known: true, stopIds: result.stopIds, verdict: 'loads', result };
}
