import type { TargetName } from '../../folder/configuration';
import type { Folder } from '../../folder/folder';
import { stopIds } from '../../folder/generation';
import { configListsTokens } from '../../folder/slots';
import type { Parser } from '../../formats/problems';
import { once } from '../../text/keeping';
import type { LibraryLoad } from '../library-load';
import type { Outcome, Target } from '../load';
import { checkedMerges, type CheckedMerges, hasBrokenMerge, outcomeOfFiles } from '../reading-files';
import { isOwnToken, PARSER_OF, type Version } from './class-choice';
import { classRecipe } from './class-recipe';
import { failuresOf } from './failures';
import { flagsAreCertain, isPlainlyMatched } from './flag-certainty';
import { fateOf } from './key-fates';
import type { PythonClass } from './python-class';
import { rebuildOf } from './rebuild';
import { textSettingsOf } from './text-settings';
import { loadTokens, type Tokens } from './tokens';
import { wrappingOf } from './wrapping';

export interface TransformersLoad extends LibraryLoad {
  python: PythonClass;
}

const targetOf = (version: Version): Target<TransformersLoad> => ({
  name: version as TargetName,
  title: 'transformers',
  version: version.slice(1),
  load: (folder) => load(folder, version),
});

export const transformers5 = targetOf('v5');
export const transformers4 = targetOf('v4');

function load(folder: Folder, version: Version): TransformersLoad {
  const tokens = loadTokens(folder, version);
  const { choice, vocabularyFiles } = tokens;
  const parsers = parsersOf(folder, tokens);
  const failures = failuresOf(folder, tokens, parsers);
  const files = folder.filesNamed(tokens.files);
  const merges =
    choice.kind === 'rebuilds' && choice.model !== 'BPE' ? undefined : checkedMerges(folder, vocabularyFiles);
  const templateFiles = folder.templates.filter(({ isFile }) => isFile);
  // Any template file discards all of the config's templates.
  const templates = templateFiles.length ? templateFiles : (folder.facts('tokenizerConfig')?.templates ?? []);
  const verdict = outcomeOfFiles(files, parsers, failures) ?? outcomeOfBuilding(tokens, merges, parsers);
  return {
    ...tokens,
    target: version as TargetName,
    templates,
    stopIds: stopIds(folder),
    failures,
    verdict,
    parsers,
    merges,
    wrapping: wrappingOf(folder, tokens),
    recipe: once(() => classRecipe(folder, tokens, verdict)),
    fateOf: (file, key) => fateOf(folder, tokens, templates, file, key),
    python: classOf(folder, tokens),
  };
}

function classOf(folder: Folder, tokens: Tokens): PythonClass {
  const { choice } = tokens;
  const maySetFlags = (content: string) => !flagsAreCertain(folder, tokens, content);
  return {
    name: choice.generic ? undefined : choice.name,
    isModelled: choice.kind !== 'unmodelled',
    keepsSteps: choice.kind !== 'rebuilds',
    wrapsBy: choice.wraps === 'own' ? 'code' : choice.wraps ? 'settings' : 'file',
    rebuild: rebuildOf(folder, tokens),
    namesInCode: choice.namesInCode ?? [],
    settings: textSettingsOf(folder, choice),
    addsOwnTokens: choice.addsOwn === true,
    isOwnToken: (content) => isOwnToken(choice, content),
    // Some converters of SentencePiece models name the first pieces after the roles.
    rolesMayMoveIds: tokens.vocabulary?.format === 'sentencepiece',
    maySetFlags,
    mayMatchOtherwise: (content) => maySetFlags(content) && !isPlainlyMatched(folder, tokens, content),
  };
}

function parsersOf(folder: Folder, { version, choice, vocabularyFiles }: Tokens): Parser[] {
  const tokenizer = folder.ofKind('tokenizer');
  const parsers: Parser[] = [PARSER_OF[version]];
  if (vocabularyFiles.length) parsers.push('rust-outline');
  const isWholeInRust = choice.kind === 'keeps' || (tokenizer?.facts.pipeline?.modelType ?? 'Unigram') === 'Unigram';
  if (tokenizer && vocabularyFiles[0] === tokenizer.name && isWholeInRust) parsers.push('rust');
  if (tokenizer && !configListsTokens(folder)) parsers.push('python-entries');
  return parsers;
}

function outcomeOfBuilding(tokens: Tokens, merges: CheckedMerges | undefined, parsers: Parser[]): Outcome {
  const { known, version, choice, specials, followsArray } = tokens;
  // Each class of version 4 reads merges.txt in its own way, and some skip lines.
  if (hasBrokenMerge(merges, parsers))
    return version === 'v4' && merges?.merges.file.endsWith('.txt') ? 'unknown' : 'raises';
  // A class that builds a post-processor from its roles may or may not do without one of them.
  const lacksRole = ['bos', 'eos', 'sep', 'cls'].some((role) => choice.roles?.[role] && !specials.roles.has(role));
  const buildsOwn = choice.wraps === 'own' || (version === 'v4' && !followsArray);
  return known && choice.name && !(lacksRole && buildsOwn) ? 'loads' : 'unknown';
}
