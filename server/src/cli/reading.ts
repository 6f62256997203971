import fs from 'node:fs';
import { Refusal } from '../edits/plan';
import { isSerious } from '../engine/check';
import { compare, differs, sectionsOf, VERDICTS } from '../features/compare';
import { play, type PlaygroundInput } from '../features/playground';
import { describeRows, searchTokens } from '../features/token-list';
import { FLAGS } from '../formats/facts';
import { readText } from '../host/disk';
import { NativeEncoder } from '../host/encoder';
import { findSites, FolderReader, siteOf } from '../host/folders';
import { addedTokensOf, type TokenInfo } from '../model/catalog';
import type { Conversation } from '../model/chat';
import { verdictOf } from '../model/failures';
import { loadOf } from '../model/load';
import { TARGET_NAMES, type Target } from '../model/targets';
import { count, grouped, quote, visible } from '../text/wording';
import { listFindings, printFindings, type FindingsFormat } from './findings-output';
import { paint, print, printJson, table, warn } from './terminal';

type Format = 'text' | 'json';

export function runCheck(paths: string[], { format, target }: { format: FindingsFormat; target?: Target[] }): number {
  const sites = findSites(paths, warn);
  const reader = new FolderReader(target);
  const findings = sites.flatMap((site) => listFindings(site.directory, reader.open(site)));
  printFindings(findings, sites.length, format);
  return findings.some(isSerious) ? 1 : 0;
}

const MOST_MATCHES = 200;

export function runTokens(
  given: string,
  query: string | undefined,
  { format, target }: { format: Format; target?: Target[] },
): number {
  const folder = new FolderReader(target).open(siteOf(given));
  const chosen =
    target?.[0] ??
    (['v5', 'v4', 'tokenizers'] as const).find((candidate) => folder.configuration.targets.includes(candidate))!;
  const load = loadOf(folder, chosen);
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
  if (verdictOf(folder, load) === 'raises')
    warn(`${TARGET_NAMES[chosen]} does not load this folder, so IDs are unknown. Run "check".`);
  else if (!load.known) warn(`The IDs that ${TARGET_NAMES[chosen]} loads cannot be told from these files.`);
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
  const text = readText(file);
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

function encodeInput(
  text: string | undefined,
  { messages, specialTokens, generationPrompt }: EncodeOptions,
): PlaygroundInput {
  if (messages !== undefined && text !== undefined) throw new Refusal('Give a text or --messages, not both.');
  // A template writes its own special tokens, and apply_chat_template adds none.
  if (messages !== undefined)
    return { conversation: { ...readConversation(messages), generationPrompt }, addSpecialTokens: false };
  if (generationPrompt) throw new Refusal('--generation-prompt needs --messages.');
  if (text === undefined && process.stdin.isTTY) throw new Refusal('Give a text, pipe one in, or use --messages.');
  return { text: text ?? fs.readFileSync(0, 'utf8'), addSpecialTokens: specialTokens };
}

export async function runEncode(given: string, text: string | undefined, options: EncodeOptions): Promise<number> {
  const folder = new FolderReader().open(siteOf(given));
  const encoder = new NativeEncoder();
  const result = await play(folder, encodeInput(text, options), encoder.encode).finally(() => encoder.stop());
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
  const reader = new FolderReader();
  const comparison = compare(reader.open(siteOf(oldPath)), reader.open(siteOf(newPath)));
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
