import type { Folder } from '../../folder/folder';
import type { Reader } from '../../formats/problems';
import { once } from '../../text/collections';
import { AddedVocabulary, asWritten } from '../added-vocabulary';
import type { Load, Target } from '../load';
import { checkedMerges, hasBrokenMerge, outcomeOfFiles, tripping, wrappingIn } from '../reading-files';
import { recipeInFile } from '../recipe';

const READERS: readonly Reader[] = ['rust-outline', 'rust'];

/** The Rust library on tokenizer.json alone, as inference servers use it. */
export const tokenizersLibrary: Target = { name: 'tokenizers', title: 'the tokenizers library', load };

function load(folder: Folder): Load | undefined {
  const file = folder.ofKind('tokenizer');
  if (!file) return undefined;
  const { whole, table, vocabulary, pipeline, valueProblems } = file.facts;
  const known = whole && vocabulary !== undefined && table?.complete !== false;
  const added = new AddedVocabulary(known ? vocabulary : undefined);
  if (table) added.add(asWritten(table));
  const failures = tripping(valueProblems, READERS);
  const merges = checkedMerges(folder, [file.name]);
  const verdict =
    outcomeOfFiles([file], READERS, failures) ??
    (hasBrokenMerge(merges, READERS) ? 'raises' : known ? 'loads' : 'unknown');
  return {
    target: tokenizersLibrary.name,
    isModelled: true,
    added,
    known,
    specials: { roles: new Map(), named: new Map(), listed: [], used: [] },
    vocabulary,
    vocabularyFiles: [file.name],
    tables: table ? [table] : [],
    followsArray: true,
    files: [file.name],
    pipeline: {
      builder: undefined,
      keepsSteps: true,
      wrapsBy: 'file',
      wrapping: known && pipeline ? wrappingIn(pipeline) : undefined,
      rebuild: undefined,
      namesInCode: [],
      recipe: once(() =>
        verdict === 'loads' ? recipeInFile(file, added) : { unknown: 'it does not load this folder' },
      ),
      settings: undefined,
    },
    templates: [],
    stopFile: undefined,
    readers: READERS,
    failures,
    merges,
    verdict,
    addsOwnTokens: false,
    isOwnToken: () => false,
    rolesMayMoveIds: false,
    knowsFlagsOf: () => true,
    knowsMatchingOf: () => true,
    fateOf: (name) => (name === file.name ? 'read' : 'not read: it opens only `tokenizer.json`'),
  };
}
