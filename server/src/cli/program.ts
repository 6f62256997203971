import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import { type ColumnNames, COLUMNS } from '../analysis/dataset/columns';
import type { RenumberOptions } from '../edits/renumber';
import { VERDICTS } from '../inspect/comparison';
import { LIBRARY_TARGETS, TARGET_NAMES } from '../loaders/targets';
import { RULE_NAMES } from '../rules';
import { type NonEmpty } from '../text/collections';
import { list } from '../text/wording';
import { withCache } from '../workspace/model-names';
import { type DataOptions, runCheckData } from './check-data';
import { type AddingOptions, runAdd, runReserve, runSetFlag, runSetTemplate } from './edit-commands';
import { type EditOptions, runEdit } from './editing';
import { runEncode } from './encoding';
import { runExplain } from './explain';
import { runFix } from './fixing';
import { runCheck, runDiff, runTokens } from './reading';
import { warn } from './terminal';

/** An option that takes one of `choices` each time that it is given. */
function repeatable(flags: string, description: string, choices: readonly string[]): Option {
  const option = new Option(flags, description).choices(choices);
  return option.argParser((value: string, previous: string[] = []) => {
    if (!choices.includes(value)) throw new InvalidArgumentError(`Allowed choices are ${choices.join(', ')}.`);
    return [...previous, value];
  });
}

const target = () =>
  repeatable(
    '--target <loader>',
    'the loader to judge by, in place of the configured ones; may be repeated',
    TARGET_NAMES,
  );
const format = (...more: string[]) =>
  new Option('--format <format>', 'how to print').choices(['text', 'json', ...more]).default('text');
const since = () =>
  new Option('--since <rev|path>', "the version to compare edits by hand with, in place of git's HEAD");
function wholeNumber(value: string): number {
  if (/^[1-9]\d{0,11}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number, from 1.');
}
function withColumn(value: string, previous: ColumnNames | undefined): ColumnNames {
  const [, ours = '', theirs] = /^([^=]*)=(.+)$/s.exec(value) ?? [];
  if (theirs && COLUMNS.includes(ours)) return { ...previous, [ours]: theirs };
  throw new InvalidArgumentError(
    `Give our name first and then the file's, as in prompt=question. Ours are ${list(COLUMNS, 17)}.`,
  );
}

const orHere = (paths: string[]) => (paths.length ? paths : ['.']);

export function createProgram(exit: (status: number) => void): Command {
  const finish = async (status: number | Promise<number>) => exit(await status);
  const program = new Command('tokenizer-lens')
    .description('Checks and edits Hugging Face tokenizer folders, by what will really load.')
    .version(version)
    .exitOverride()
    .configureOutput({
      outputError: (message) =>
        warn(
          message
            .replace(/^error: /, '')
            .trim()
            .replaceAll('\n', ' '),
        ),
    })
    .addHelpText(
      'after',
      `${examples('check', 'add my-model "<|tool|>"', 'set-role my-model eos "<|im_end|>"', 'diff base-model my-model')}\n\nExit status: 0 done and clean, 1 errors or warnings remain or the folders differ, 2 could not run or refused.`,
    );
  const command = (usage: string, description: string, ...shown: string[]) =>
    program
      .command(usage)
      .description(description)
      .addHelpText('after', examples(...shown));
  const editing = (usage: string, description: string, ...shown: string[]) =>
    command(usage, description, ...shown)
      .option('--diff', 'print the changes and write nothing')
      .option('--force', 'make an edit that is refused only because it is rarely meant')
      .addOption(format());

  command(
    'check [paths...]',
    'report faults in every tokenizer folder at or below the paths',
    'check',
    'check my-model --target v4 --target v5',
    'check my-model --target llama.cpp',
    'check model.gguf',
    'check --format github',
  )
    .option('--changed', "the paths are changed files: check their folders, and pass over those that are no model's")
    .option('--strict', 'exit with 1 also when a file is there but could not be checked')
    .addOption(format('github', 'sarif'))
    .addOption(target())
    .addOption(since())
    .action((paths: string[], options: Parameters<typeof runCheck>[1]) =>
      finish(runCheck(orHere(paths).map(withCache), options)),
    );
  command(
    'check-data <model> <files...>',
    'check training rows against a model: texts as TRL would train them, or the token IDs that any trainer made',
    'check-data my-model train.jsonl --max-length 1024 --assistant-only',
    'check-data my-model train.parquet --max-length 1024 --row 7',
    'check-data my-model qa.csv --column prompt=question --column completion=answer',
    'check-data my-model last_run_prepared',
  )
    .option('--max-length <tokens>', "cut rows after this many tokens, as TRL's max_length does", wholeNumber)
    .option('--assistant-only', "train on the replies alone, as TRL's assistant_only_loss does")
    .option('--column <ours=theirs>', 'read a column that has another name in the file; may be repeated', withColumn)
    .option('--strict', 'exit with 1 also when some rows could not be checked')
    .option('--row <number>', 'show this row as the model sees it; the first is 1', wholeNumber)
    .addOption(format('github', 'sarif'))
    .action((model: string, files: NonEmpty<string>, options: DataOptions) =>
      finish(runCheckData(withCache(model), files, options)),
    );

  editing(
    'fix [paths...]',
    'apply the safe fixes, until nothing changes',
    'fix my-model',
    'fix my-model --unsafe --rule id-shift --diff',
  )
    .option('--unsafe', 'also take the first fix of each error and warning')
    .addOption(repeatable('--rule <name>', 'fix only this rule, info findings too; may be repeated', RULE_NAMES))
    .addOption(target())
    .addOption(since())
    .action((paths: string[], options: Parameters<typeof runFix>[1]) => finish(runFix(orHere(paths), options)));
  command(
    'tokens <path> [query]',
    'list the added tokens as they load, or look one up by text or ID',
    'tokens my-model',
    'tokens my-model 151645',
  )
    .addOption(format())
    .addOption(target())
    .action((path: string, query: string | undefined, options: Parameters<typeof runTokens>[2]) =>
      finish(runTokens(withCache(path), query, options)),
    );

  editing(
    'renumber <path>',
    'lay placeholders out after an insert, a deletion or a paste; named tokens keep their IDs',
    'renumber my-model',
    'renumber my-model --family reserved --consecutive',
  )
    .option('--family <name>', 'only the placeholders that are numbered like this one, or have this in their name')
    .option('--consecutive', 'number them first, first + 1, and so on')
    .addOption(new Option('--ids', 'keep the names, and give them the free IDs of their run').conflicts('consecutive'))
    .addOption(since())
    .action((path: string, options: RenumberOptions & EditOptions) =>
      finish(runEdit(path, { kind: 'renumber', ...options }, options)),
    );
  editing(
    'rename <path> <old> <new>',
    'rename a token in every file; its ID stays',
    'rename my-model "<|im_end|>" "<|eot|>"',
  ).action((path: string, token: string, name: string, options: EditOptions) =>
    finish(runEdit(path, { kind: 'rename', token, name }, options)),
  );
  editing(
    'add <path> [tokens...]',
    'claim a free placeholder, or a spare row, for each token',
    'add my-model "<|tool|>" "<|/tool|>"',
    'add my-model "<think>" --slot 128013 --no-special',
    'add my-model --from tokens.txt --skip-existing',
    'add my-model --from other-model --in-template',
  )
    .option(
      '--from <file|model>',
      "also add the tokens of this file, one on each line (- is standard input), or another model's named tokens with their flags",
    )
    .option('--in-template', "of that model's tokens, only those that this folder's chat template prints")
    .option('--skip-existing', 'pass over tokens that the folder has already')
    .option('--slot <name|id>', 'the placeholder to claim')
    .addOption(new Option('--append', 'take the next ID, even if the embedding must grow').conflicts('slot'))
    .option('--no-special', 'keep the token in decoded text')
    .option('--leading-space', 'add each plain word with the space before it, as the vocabulary has its own')
    .action((path: string, given: string[], options: AddingOptions) => finish(runAdd(path, given, options)));

  editing(
    'reserve <path>',
    'add placeholders after the last token, for tokens that are yet to come',
    'reserve my-model --count 64',
    'reserve my-model --multiple-of 128 --append',
    'reserve my-model --fill --name "<|unused_0|>"',
  )
    .option('--count <number>', 'add this many', wholeNumber)
    .option('--multiple-of <number>', 'add as many as make the number of tokens a multiple of this', wholeNumber)
    .option('--fill', "add one for each of the embedding's spare rows")
    .option('--name <first>', 'the name of the first; by default the last placeholders go on')
    .option('--append', 'add them even if the embedding must grow')
    .action((path: string, options: Parameters<typeof runReserve>[1]) => finish(runReserve(path, options)));
  editing(
    'remove <path> <tokens...>',
    'turn tokens into placeholders, so that no other moves; the last ones, placeholders too, are taken out',
    'remove my-model "<|tool|>"',
  ).action((path: string, tokens: string[], options: EditOptions) =>
    finish(runEdit(path, { kind: 'remove', tokens }, options)),
  );
  editing(
    'set-role <path> <role> <token>',
    'make a token bos, eos, unk, sep, pad, cls or mask in every file',
    'set-role my-model eos "<|im_end|>"',
  ).action((path: string, role: string, token: string, options: EditOptions) =>
    finish(runEdit(path, { kind: 'set-role', role, token }, options)),
  );
  editing(
    'set-flag <path> <token-and-flags...>',
    "set a token's flags in every copy",
    'set-flag my-model "<|im_start|>" single_word=false',
    'set-flag my-model "<|reserved_0|>" special=true --family',
    'set-flag my-model --from words.txt special=false',
  )
    .option('--family', 'set them for all tokens that differ from this one only in their number')
    .option('--from <file>', 'set them for the tokens of this file, one on each line, in place of TOKEN')
    .action((path: string, given: string[], options: Parameters<typeof runSetFlag>[2]) =>
      finish(runSetFlag(path, given, options)),
    );

  editing(
    'set-template <path> <file>',
    'replace the chat template in all its places',
    'set-template my-model chatml.jinja',
    'set-template my-model other-model',
  ).action((path: string, file: string, options: EditOptions) => finish(runSetTemplate(path, file, options)));

  editing(
    'mark-replies <path>',
    "put {% generation %} around the template's replies, so that trainers can learn from them alone",
    'mark-replies my-model --diff',
    'mark-replies my-model --remove',
  )
    .option('--remove', 'take the marks out again')
    .action((path: string, options: EditOptions & { remove?: boolean }) =>
      finish(runEdit(path, { kind: 'mark-replies', remove: options.remove }, options)),
    );

  command(
    'encode <path> [text]',
    'encode a text, standard input or a conversation, as a loader would',
    'encode my-model "Hello world"',
    'encode my-model --messages chat.json --generation-prompt',
  )
    .option('--messages <file>', 'render this JSON conversation through the chat template')
    .option('--jsonl <file>', 'answer each line of this file: a conversation, or {"text": …}')
    .addOption(
      new Option(
        '--target <loader>',
        'the loader to encode as; by default the library, or without tokenizer.json transformers',
      ).choices(LIBRARY_TARGETS.map(({ name }) => name)),
    )
    .option('--no-special-tokens', "leave out the post-processor's tokens, such as BOS")
    .option('--generation-prompt', "end with the start of the assistant's turn")
    .addOption(format())
    .action((path: string, text: string | undefined, options: Parameters<typeof runEncode>[2]) =>
      finish(runEncode(withCache(path), text, options)),
    );
  command(
    'diff <old> <new>',
    'tell what changed, and whether weights trained with the old tokenizer still fit',
    'diff base-model my-model',
    'diff my-model model.gguf',
    'diff Qwen/Qwen3-8B my-model',
    'diff HEAD~1:my-model my-model',
  )
    .addOption(
      new Option('--fail-on <verdict>', 'exit with 1 only for this verdict or a graver one').choices(
        Object.keys(VERDICTS).slice(1),
      ),
    )
    .addOption(format())
    .action((old: string, now: string, options: Parameters<typeof runDiff>[2]) => finish(runDiff(old, now, options)));
  command('explain [rule]', 'say what a rule finds and how to mend it, or list the rules', 'explain untrained-token')
    .addOption(format())
    .action((rule: string | undefined, options: Parameters<typeof runExplain>[1]) => finish(runExplain(rule, options)));

  command('lsp', 'run the language server', 'lsp --stdio')
    .option('--stdio', 'speak over standard input and output')
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async () => (await import('../lsp/server')).serve());
  return program;
}

const examples = (...commands: string[]): string =>
  `\nExamples:\n${commands.map((command) => `  tokenizer-lens ${command}`).join('\n')}`;
