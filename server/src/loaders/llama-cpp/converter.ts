import converter from './converter.json';
import type { TargetName } from '../../folder/configuration';
import { Folder } from '../../folder/folder';
import { vocabSize } from '../../folder/generation';
import { isReadInFull } from '../../formats/facts';
import { FILE } from '../../formats/file-kinds';
import { withDefaults } from '../../formats/mention';
import { PIECE_TYPE } from '../../formats/sentencepiece/proto';
import { present } from '../../text/collections';
import { quote } from '../../text/wording';
import { AddedVocabulary } from '../added-vocabulary';
import type { LibraryLoad } from '../library-load';
import type { Load, Target } from '../load';
import { allRoles } from '../specials';
import { transformers5 } from '../transformers/versions';
import { type Export, kindOfType, type ExportedKind } from './export';
import { asLoaded } from './runtime';
import { convertedRoles, convertedSpace, convertedTemplates } from './settings';
import { architectureOf, type Family, familyOfModel, type Way, wayFor } from './ways';

/** The converter knows a byte-level tokenizer by a hash of this text's IDs. */
export const CHECK_TEXT = converter.checkText;

export const isKnownHash = (folder: Folder, ids: number[]): boolean =>
  converter.hashes.includes(present(folder.probe('sha256', `[${ids.join(', ')}]`)));

export interface Conversion extends Load {
  /** None where the converter raises for lack of tokenizer.model, or where we cannot tell. */
  way?: Way;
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
    return isOn && !folder.packedIn ? convert(folder, loads.by(transformers5)) : undefined;
  },
};

const looksSpecial = (content: string): boolean =>
  /^(<pad>|<mask>|<2mass>|\[@BOS@\]|<\|[^]*\|>|<｜[^]*｜>|<unused[^]*>)$/.test(content);

function whyUnmodelled(
  folder: Folder,
  family: Family | undefined,
  way: Way | undefined,
  python: LibraryLoad,
): string | undefined {
  const architecture = architectureOf(folder);
  if (architecture === undefined) return 'no config.json names its "architectures"';
  if (!family) return `we do not model how it converts ${quote(architecture)}`;
  if (!folder.nameOf('tokenizer') && folder.nameOf('otherVocabulary'))
    return `we do not read ${folder.nameOf('otherVocabulary')}`;
  if (!folder.documents.every(({ facts }) => isReadInFull(facts))) return 'a file of the folder cannot be read';
  if (way === 'pieces')
    return folder.file(FILE.sentencePiece)?.facts.vocabulary ? undefined : `${FILE.sentencePiece} cannot be read`;
  return way && !(python.known && python.verdict !== 'raises')
    ? 'we cannot tell which IDs transformers 5 gives it'
    : undefined;
}

/** A later table writes over an earlier one, by ID. */
function fromPieces(
  folder: Folder,
  { isPhi }: Family,
): Pick<Export, 'vocabulary' | 'kindOf' | 'isByte'> & { added: AddedVocabulary } {
  const { vocabulary, trainer } = folder.existing(FILE.sentencePiece).facts;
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

function convert(folder: Folder, python: LibraryLoad): Conversion {
  const family = familyOfModel(folder);
  const way = family && wayFor(folder, family);
  const unknown = whyUnmodelled(folder, family, way, python);
  const common = {
    target: llamaCpp.name,
    specials: python.specials,
    templates: convertedTemplates(folder),
    failures: [],
    lacksPieces: !unknown && family?.ways[0] === 'pieces' && way !== 'pieces',
    needsRoom: way === 'bytes' || family?.isPhi === true,
  };
  if (unknown || !family || !way)
    return {
      ...common,
      unknown,
      added: new AddedVocabulary(undefined),
      known: false,
      stopIds: [],
      verdict: unknown ? 'unknown' : 'raises',
    };

  const { added, ...tokens } = way === 'pieces' ? fromPieces(folder, family) : fromTransformers(python, way);
  const size = (way === 'pieces' ? (vocabSize(folder)?.size ?? tokens.vocabulary?.size) : undefined) ?? Infinity;
  const roleIds = convertedRoles(folder, size);
  if (family.eotId) roleIds.set('eot', family.eotId);
  const written = {
    ...tokens,
    contentOf: (id: number) => (id < size ? added.contentOf(id) : undefined),
    roleIds,
    templates: common.templates,
    lacksScores: way === 'unscored',
    addsSpace: way === 'bytes' ? undefined : convertedSpace(folder, family),
    mayStrip: family.isPhi === true,
  };
  const result = asLoaded(written, way === 'bytes' ? 'gpt2' : 'llama', (content) => added.idOf(content));
  return { ...common, way, added, known: true, stopIds: result.stopIds, verdict: 'loads', result };
}
