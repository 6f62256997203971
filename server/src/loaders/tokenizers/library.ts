import type { TargetName } from '../../folder/configuration';
import type { Folder } from '../../folder/folder';
import type { Parser } from '../../formats/problems';
import { once } from '../../text/keeping';
import { AddedVocabulary, asWritten } from '../added-vocabulary';
import type { LibraryLoad } from '../library-load';
import type { Target } from '../load';
import { checkedMerges, hasBrokenMerge, outcomeOfFiles, tripping, wrappingIn } from '../reading-files';
import { recipeInFile } from '../recipe';

const PARSERS: readonly Parser[] = ['rust-outline', 'rust'];

/** The Rust library on tokenizer.json alone, as inference servers use it. */
export const tokenizersLibrary: Target<LibraryLoad | undefined> = {
  name: 'tokenizers' as TargetName,
  title: 'the tokenizers library',
  load,
};

function load(folder: Folder): LibraryLoad | undefined {
  const file = folder.ofKind('tokenizer');
  if (!file) return undefined;
  const { whole, table, vocabulary, pipeline, valueProblems } = file.facts;
  const known = whole && vocabulary !== undefined && table?.complete !== false;
  const added = new AddedVocabulary(known ? vocabulary : undefined);
  if (table) added.add(asWritten(table));
  const failures = tripping(valueProblems, PARSERS);
  const merges = checkedMerges(folder, [file.name]);
  const verdict =
    outcomeOfFiles([file], PARSERS, failures) ??
    (hasBrokenMerge(merges, PARSERS) ? 'raises' : known ? 'loads' : 'unknown');
  return {
    target: tokenizersLibrary.name,
    added,
    known,
    specials: { roles: new Map(), named: new Map(), listed: [], used: [] },
    vocabulary,
    vocabularyFiles: [file.name],
    tables: table ? [table] : [],
    followsArray: true,
    files: [file.name],
    wrapping: known && pipeline ? wrappingIn(pipeline) : undefined,
    recipe: once(() =>
      verdict === 'loads' && vocabulary && pipeline
        ? recipeInFile(file, vocabulary, pipeline, added)
        : { unknown: 'it does not load this folder' },
    ),
    templates: [],
    stopIds: [],
    parsers: PARSERS,
    failures,
    merges,
    verdict,
    fateOf: (name) => (name === file.name ? 'uses it' : 'ignores it, as it opens only `tokenizer.json`'),
  };
}
