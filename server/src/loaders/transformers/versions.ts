import type { Folder } from '../../folder/folder';
import { configListsTokens } from '../../folder/slots';
import type { Reader } from '../../formats/problems';
import { once } from '../../text/collections';
import type { Load, Outcome, Target } from '../load';
import { checkedMerges, hasBrokenMerge, outcomeOfFiles, type CheckedMerges } from '../reading-files';
import { isOwnToken, type Version } from './class-choice';
import { classRecipe } from './class-recipe';
import { failuresOf } from './failures';
import { flagsAreCertain, isPlainlyMatched } from './flag-certainty';
import { fateOf } from './key-fates';
import { rebuildOf } from './rebuild';
import { textSettingsOf } from './text-settings';
import { loadTokens, type Tokens } from './tokens';
import { wrappingOf } from './wrapping';

const targetOf = (version: Version): Target => ({
  name: version,
  title: 'transformers',
  version: version.slice(1),
  load: (folder) => load(folder, version),
});

export const transformers5 = targetOf('v5');
export const transformers4 = targetOf('v4');

function load(folder: Folder, version: Version): Load {
  const tokens = loadTokens(folder, version);
  const { choice, vocabularyFiles } = tokens;
  const readers = readersOf(folder, tokens);
  const failures = failuresOf(folder, tokens, readers);
  const files = tokens.files.map((name) => folder.file(name)!);
  const merges =
    choice.kind === 'rebuilds' && choice.model !== 'BPE' ? undefined : checkedMerges(folder, vocabularyFiles);
  const templateFiles = folder.templates.filter(({ isFile }) => isFile);
  // Any template file discards all of the config's templates.
  const templates = templateFiles.length ? templateFiles : (folder.facts('tokenizerConfig')?.templates ?? []);
  const verdict = outcomeOfFiles(files, readers, failures) ?? outcomeOfBuilding(tokens, merges, readers);
  return {
    ...tokens,
    target: version,
    isModelled: choice.kind !== 'unmodelled',
    pipeline: {
      builder: choice.generic ? undefined : choice.name,
      keepsSteps: choice.kind !== 'rebuilds',
      wrapsBy: choice.wraps === 'own' ? 'code' : choice.wraps ? 'settings' : 'file',
      wrapping: wrappingOf(folder, tokens),
      rebuild: rebuildOf(folder, tokens),
      namesInCode: choice.namesInCode ?? [],
      recipe: once(() => classRecipe(folder, tokens, verdict)),
      settings: textSettingsOf(folder, choice),
    },
    templates,
    // With a generation config, config.json is not consulted.
    stopFile: folder.nameOf('generationConfig') ?? folder.nameOf('modelConfig'),
    readers,
    failures,
    merges,
    verdict,
    addsOwnTokens: choice.addsOwn === true,
    isOwnToken: (content) => isOwnToken(choice, content),
    // Some converters of SentencePiece models name the first pieces after the roles.
    rolesMayMoveIds: tokens.vocabulary?.format === 'sentencepiece',
    knowsFlagsOf: (content) => flagsAreCertain(folder, tokens, content),
    knowsMatchingOf: (content) => flagsAreCertain(folder, tokens, content) || isPlainlyMatched(folder, tokens, content),
    fateOf: (file, key) => fateOf(folder, tokens, templates, file, key),
  };
}

function readersOf(folder: Folder, { version, choice, vocabularyFiles }: Tokens): Reader[] {
  const tokenizer = folder.ofKind('tokenizer');
  const readers: Reader[] = [version];
  if (vocabularyFiles.length) readers.push('rust-outline');
  const isWholeInRust = choice.kind === 'keeps' || (tokenizer?.facts.pipeline?.modelType ?? 'Unigram') === 'Unigram';
  if (tokenizer && vocabularyFiles[0] === tokenizer.name && isWholeInRust) readers.push('rust');
  if (tokenizer && !configListsTokens(folder)) readers.push('python-entries');
  return readers;
}

function outcomeOfBuilding(tokens: Tokens, merges: CheckedMerges | undefined, readers: Reader[]): Outcome {
  const { known, version, choice, specials, followsArray } = tokens;
  // Each class of version 4 reads merges.txt in its own way, and some skip lines.
  if (hasBrokenMerge(merges, readers))
    return version === 'v4' && merges!.merges.file.endsWith('.txt') ? 'unknown' : 'raises';
  // A class that builds a post-processor from its roles may or may not do without one of them.
  const lacksRole = ['bos', 'eos', 'sep', 'cls'].some((role) => choice.roles?.[role] && !specials.roles.has(role));
  const buildsOwn = choice.wraps === 'own' || (version === 'v4' && !followsArray);
  return known && choice.name && !(lacksRole && buildsOwn) ? 'loads' : 'unknown';
}
