import type { Conversation } from '../analysis/chat/chat';
import { addedTokensOf, type TokenInfo } from '../analysis/tokens/catalog';
import { describeRows, searchTokens } from '../analysis/tokens/token-list';
import { Refusal } from '../edits/plan';
import { withAnswers } from '../engine/answers';
import { isSerious } from '../engine/check';
import { FLAGS } from '../formats/mention';
import { readNamedFile } from '../host/disk';
import { compare, differs, sectionsOf, VERDICTS } from '../inspect/compare';
import { play, type PlaygroundInput } from '../inspect/playground';
import type { TargetName } from '../loaders/load';
import { loadsOf } from '../loaders/loads';
import { TARGET_NAMES, titleOf } from '../loaders/targets';
import { count, grouped, quote, visible } from '../text/wording';
import { readFolderNow } from '../workspace/model-folder';
import { findSites, siteOf, sitesOfChanged } from '../workspace/sites';
import { findingsAcross, reportOn, type FolderReport } from '../workspace/survey';
import { Workspace } from '../workspace/workspace';
import { printFindings, type FindingsFormat } from './findings-output';
import { readInput } from './input';
import { paint, print, printJson, table, warn } from './terminal';

type Format = 'text' | 'json';

export async function runCheck(
  paths: string[],
  { format, target, changed }: { format: FindingsFormat; target?: TargetName[]; changed?: boolean },
): Promise<number> {
  const sites = changed ? sitesOfChanged(paths) : findSites(paths, warn);
  const workspace = new Workspace({ targets: target });
  const reports: FolderReport[] = [];
  try {
    for (const site of sites)
      reports.push(
        await withAnswers(
          () => readFolderNow(workspace, site),
          (folder) => reportOn(site, folder),
        ),
      );
  } finally {
    workspace.probes.release();
  }
  const findings = [...reports.flatMap((report) => report.findings), ...findingsAcross(workspace, reports)];
  printFindings(findings, sites.length, format);
  return findings.some(isSerious) ? 1 : 0;
}

const MOST_MATCHES = 200;

export function runTokens(
  given: string,
  query: string | undefined,
  { format, target }: { format: Format; target?: TargetName[] },
): number {
  const folder = readFolderNow(new Workspace({ targets: target }), siteOf(given));
  const chosen = target?.[0] ?? TARGET_NAMES.find((candidate) => folder.configuration.targets.includes(candidate))!;
  const load = loadsOf(folder).of(chosen);
  if (!load) throw new Refusal('The tokenizers library loads only tokenizer.json, and this folder has none.');
  const matches = query === undefined ? undefined : searchTokens(folder, query);
  const tokens = matches
    ? describeRows(folder, format === 'json' ? matches : matches.slice(0, MOST_MATCHES), load)
    : addedTokensOf(folder, load);
  if (format === 'json') {
    printJson({ tokens: tokens.map((token) => ({ ...token, decoded: undefined })) });
    return 0;
  }
  const [head, ...lines] = table([['ID', 'TOKEN', 'FLAGS', 'NOTES'], ...tokens.map(tokenRow)]);
  print(
    lines.length
      ? [paint('bold', head!), ...lines].join('\n')
      : query === undefined
        ? 'There are no added tokens.'
        : `No token matches ${quote(query)}.`,
  );
  if (matches && matches.length > tokens.length)
    print(`… and ${grouped(matches.length - tokens.length)} more; --format json lists them all.`);
  if (load.verdict === 'raises') warn(`${titleOf(chosen)} does not load this folder, so IDs are unknown. Run "check".`);
  else if (!load.known) warn(`The IDs that ${titleOf(chosen)} loads cannot be told from these files.`);
  return 0;
}

function tokenRow(token: TokenInfo): string[] {
  const { id, writtenId, roles, free, placeholder, added } = token;
  const written = writtenId === id ? '' : writtenId === null ? 'in no table' : `written ${writtenId}`;
  const notes = [written, ...roles.map(visible), free ? 'free' : placeholder ? 'placeholder in use' : ''];
  return [
    String(id ?? '?'),
    quote(token.content),
    added ? FLAGS.filter((flag) => token[flag]).join(' ') : '',
    notes.filter(Boolean).join(', '),
  ];
}

function readConversation(file: string): Conversation {
  let parsed: unknown;
  const text = readNamedFile(file);
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    throw new Refusal(`${file} is not JSON: ${(error as Error).message}.`);
  }
  const { messages, tools } = (Array.isArray(parsed) ? { messages: parsed } : (parsed ?? {})) as Partial<Conversation>;
  if (!Array.isArray(messages))
    throw new Refusal(`${file} must hold a list of messages, or an object with "messages" and "tools".`);
  return { messages, tools };
}

interface EncodeOptions {
  format: Format;
  messages?: string;
  specialTokens: boolean;
  generationPrompt?: boolean;
}

async function encodeInput(
  text: string | undefined,
  { messages, specialTokens, generationPrompt }: EncodeOptions,
): Promise<PlaygroundInput> {
  if (messages !== undefined && text !== undefined) throw new Refusal('Give a text or --messages, not both.');
  // A template writes its own special tokens, and apply_chat_template adds none.
  if (messages !== undefined)
    return { conversation: { ...readConversation(messages), generationPrompt }, addSpecialTokens: false };
  if (generationPrompt) throw new Refusal('--generation-prompt needs --messages.');
  if (text === undefined && process.stdin.isTTY) throw new Refusal('Give a text, pipe one in, or use --messages.');
  return { text: text ?? (await readInput('-')), addSpecialTokens: specialTokens };
}

export async function runEncode(given: string, text: string | undefined, options: EncodeOptions): Promise<number> {
  const workspace = new Workspace();
  const [folder, input] = [readFolderNow(workspace, siteOf(given)), await encodeInput(text, options)];
  const result = await withAnswers(
    () => folder,
    (current) => play(current, input),
  ).finally(() => workspace.release());
  const { encoding, pieces, notes, error } = result;
  const onlyRendered = options.messages !== undefined && result.text !== undefined && !folder.nameOf('tokenizer');
  if (error && !onlyRendered) throw new Refusal(error);
  if (error) warn(error);
  if (options.format === 'json') {
    printJson({
      text: result.text,
      ids: encoding?.ids ?? null,
      tokens: encoding?.tokens ?? null,
      offsets: encoding?.offsets ?? null,
      notes,
    });
    return 0;
  }
  if (options.messages !== undefined) print(`${result.text!.split('\n').map(visible).join('\n')}\n`);
  const lines = table(
    pieces.map((piece) => [String(piece.id), quote(piece.token), piece.kind === 'plain' ? '' : piece.kind]),
  );
  if (encoding)
    print(
      [
        ...lines,
        count(pieces.length, 'token'),
        ...notes.map(({ level, message }) => `${paint(level === 'warning' ? 'yellow' : 'blue', level)}: ${message}`),
      ].join('\n'),
    );
  return 0;
}

const MOST_ROWS = 20;

export function runDiff(oldPath: string, newPath: string, { format }: { format: Format }): number {
  const workspace = new Workspace();
  const comparison = compare(readFolderNow(workspace, siteOf(oldPath)), readFolderNow(workspace, siteOf(newPath)));
  if (format === 'json') printJson(comparison);
  else {
    const { verdict, reason } = comparison;
    print(
      `${paint(verdict === 'incompatible' ? 'red' : verdict === 'resize' || verdict === 'unknown' ? 'yellow' : 'green', VERDICTS[verdict])} ${reason}`,
    );
    for (const { title, total, rows } of sectionsOf(comparison, MOST_ROWS)) {
      const lines = table(rows.map((row) => [` ${row.subject}`, row.old, '→', row.new]));
      print(
        [
          '',
          paint('bold', `${title} (${grouped(total)})`),
          ...lines,
          ...(total > rows.length ? [` … and ${grouped(total - rows.length)} more`] : []),
        ].join('\n'),
      );
    }
  }
  return differs(comparison) ? 1 : 0;
}
