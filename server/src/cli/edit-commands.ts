// The edits whose arguments take more than passing on.
import fs from 'node:fs';
import path from 'node:path';
import { templateFor } from '../analysis/chat/chat';
import type { AddOptions } from '../edits/add';
import { describeLacked, lackedByTemplates, namedTokensOf } from '../edits/borrowing';
import { isBareWord, isPlainWord } from '../edits/caveats';
import { Refusal } from '../edits/plan';
import type { ReserveOptions } from '../edits/reserve';
import { Folder } from '../folder/folder';
import { isGguf, isModelFolder, isTokenizerFile, standsForFolder } from '../formats/file-kinds';
import { type Flags, FLAGS } from '../formats/mention';
import { isDirectory, listFolder } from '../host/disk';
import { unreadableTokenFile } from '../phrases/unchecked';
import { isDefined } from '../text/collections';
import { list, quote } from '../text/wording';
import { readFolderNow } from '../workspace/model-folder';
import { withCache } from '../workspace/model-names';
import { siteOf } from '../workspace/sites';
import { Workspace } from '../workspace/workspace';
import { type EditOptions, runEdit } from './editing';
import { readInput } from './input';

const inShell = (text: string): string => (/^[\w./\\:-]+$/.test(text) ? text : `"${text}"`);

/** The commands that answer the cautions about words. */
function wordHints(folder: string, tokens: string[], { from, special, leadingSpace, diff }: AddingOptions): string[] {
  const words = tokens.filter(isPlainWord);
  const hasFile = from !== undefined && from !== '-' && !leadingSpace;
  const mending = `tokenizer-lens set-flag ${inShell(folder)} ${hasFile ? `--from ${inShell(from)}` : 'TOKEN'} special=false`;
  return [
    special &&
      words.length > 0 &&
      (diff ? 'To keep them in decoded text, use --no-special.' : `To keep them in decoded text, run: ${mending}`),
    !leadingSpace && words.some(isBareWord) && '--leading-space adds words with the space before them.',
  ].flatMap((hint) => hint || []);
}

export type AddingOptions = AddOptions & EditOptions & { from?: string; inTemplate?: boolean };

export async function runAdd(folder: string, given: string[], options: AddingOptions): Promise<number> {
  const { from, inTemplate } = options;
  const model = from === undefined ? undefined : modelNamed(from, isTokenizerFile);
  if (inTemplate && !model)
    throw new Refusal('--in-template chooses among the tokens of a model. Name one with --from.');
  if (!model) {
    const tokens = await tokensNamedIn(given, from);
    return runEdit(folder, { kind: 'add', tokens, ...options }, options, { hints: wordHints(folder, tokens, options) });
  }
  const unreadable = unreadableTokenFile(model);
  if (unreadable)
    throw new Refusal(`${unreadable.name} of ${from} cannot be read. Run "check" on that model to see why.`);
  const named = namedTokensOf(model);
  const borrowed = inTemplate ? lackedByTemplates(readFolderNow(new Workspace(), siteOf(folder)), named) : named;
  return runEdit(folder, { kind: 'add', tokens: given, ...options, borrowed }, options);
}

/** The model that a name stands for: a folder, a name in the cache, a GGUF file, or such a file of a model's. */
function modelNamed(given: string, standsForModel: (name: string) => boolean): Folder | undefined {
  const source = withCache(given);
  const name = path.basename(source);
  const isInModel = () => fs.existsSync(source) && isModelFolder(listFolder(path.dirname(source)));
  const isModel = isDirectory(source) || isGguf(name) || (standsForModel(name) && isInModel());
  return isModel ? readFolderNow(new Workspace(), siteOf(source)) : undefined;
}

export async function runReserve(folder: string, options: ReserveOptions & EditOptions): Promise<number> {
  if ([options.count, options.multipleOf, options.fill].filter(isDefined).length !== 1)
    throw new Refusal('Say how many placeholders to add, with one of --count, --multiple-of and --fill.');
  return runEdit(folder, { kind: 'reserve', ...options }, options);
}

export async function runSetFlag(
  folder: string,
  given: string[],
  options: EditOptions & { from?: string; family?: boolean },
): Promise<number> {
  const named = options.from === undefined ? given.slice(0, 1) : [];
  const settings = given.slice(named.length);
  if (settings.length === 0) throw new Refusal('Give a token and a flag, such as special=false.');
  const [token = '', ...more] = await tokensNamedIn(named, options.from);
  return runEdit(
    folder,
    { kind: 'set-flag', token, more, flags: parseFlags(settings), family: options.family },
    options,
  );
}

/** Takes a file's text, or the template of another model, whose tokens it then offers. */
export async function runSetTemplate(folder: string, given: string, options: EditOptions): Promise<number> {
  const model = modelNamed(given, standsForFolder);
  const isFile = !isDirectory(withCache(given)) && !isGguf(path.basename(given));
  const source = isFile ? await readInput(given) : model && templateFor(model)?.source;
  if (source === undefined) throw new Refusal(`${given} has no chat template. Name a model that has one, or a file.`);
  const advise = (after: Folder) => {
    const lacked = model ? lackedByTemplates(after, namedTokensOf(model)) : [];
    const from = isFile ? path.dirname(given) : given;
    const command = `tokenizer-lens add ${inShell(folder)} --from ${inShell(from)} --in-template`;
    return lacked.length
      ? [`${describeLacked(lacked)} To add ${lacked.length > 1 ? 'them' : 'it'}, run: ${command}`]
      : [];
  };
  return runEdit(folder, { kind: 'set-template', source }, options, { advise });
}

/** The tokens on the command line, and those of a file with one on each line. */
async function tokensNamedIn(given: string[], from: string | undefined): Promise<string[]> {
  const listed = from === undefined ? [] : (await readInput(from)).split(/\r\n|\r|\n/).filter((line) => line.trim());
  if (given.length + listed.length === 0)
    throw new Refusal(from === undefined ? 'Name a token to add, or use --from.' : `${from} holds no token.`);
  return [...given, ...listed];
}

function parseFlags(settings: string[]): Partial<Flags> {
  const entries = settings.map((setting) => {
    const [name, value] = setting.split('=');
    const flag = FLAGS.find((one) => one === name);
    if (!flag || (value !== 'true' && value !== 'false')) {
      throw new Refusal(`${quote(setting)} is not FLAG=true or FLAG=false. The flags are ${list(FLAGS, 5)}.`);
    }
    return [flag, value === 'true'] as const;
  });
  return Object.fromEntries(entries);
}
