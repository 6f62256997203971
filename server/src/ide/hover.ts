import { exportedId } from '../analysis/exports/exports';
import { familyOf, isFree } from '../analysis/placeholders/families';
import { rolesOf } from '../analysis/tokens/catalog';
import { decodedText } from '../analysis/tokens/decoded-text';
import { bestId, writtenId } from '../analysis/tokens/ids';
import { allMentions, PARTS, pointedAt } from '../analysis/tokens/mentions';
import { adapterTrains } from '../analysis/weights/adapter';
import { embeddingOf } from '../analysis/weights/embedding';
import { rowState, type RowState } from '../analysis/weights/rows';
import type { Folder } from '../folder/folder';
import { generatesText, stopIds } from '../folder/generation';
import { type Flags, FLAGS, type Mention, withDefaults } from '../formats/mention';
import type { LibraryLoad } from '../loaders/library-load';
import type { ExportedKind } from '../loaders/llama-cpp/export';
import { loadsOf } from '../loaders/loads';
import { nameTargets, titleOf } from '../loaders/targets';
import { groupBy } from '../text/collections';
import type { Span } from '../text/span';
import { grouped } from '../text/wording';
import { FLAG_DOCS } from './key-docs';
import { keyHover } from './key-hover';
import { code } from './markdown';
import { templateAt, templateHover } from './template-hover';

export function hover(folder: Folder, file: string, offset: number): { markdown: string; span: Span } | undefined {
  const pointed = pointedAt(folder, file, offset);
  const template = templateAt(folder, file, offset);
  if (!pointed) return template ? templateHover(folder, template, offset) : keyHover(folder, file, offset);
  const { mention, content, span } = pointed;
  if (content === undefined) {
    const known = loadsOf(folder).all.some((load) => load.known);
    return {
      span,
      markdown: `**ID ${mention.id}** ${known ? 'belongs to no token.' : 'is no added token, and no vocabulary is at hand.'}`,
    };
  }
  const sections = [
    `${code(content)} · ${idLine(folder, content, mention)}`,
    spelling(folder, content),
    flagLines(folder, content, mention),
    roleLine(folder, content),
    exportLine(folder, content),
    familyLine(folder, content),
    rowLine(folder, content),
    elsewhere(folder, content, mention),
  ];
  return { span, markdown: sections.filter(Boolean).join('\n\n') };
}

/** The targets, and any other loader whose answer we know. */
const answering = (folder: Folder): LibraryLoad[] =>
  loadsOf(folder).all.filter(
    (load) => load.known && (folder.configuration.targets.includes(load.target) || load.verdict === 'loads'),
  );

function idLine(folder: Folder, content: string, mention: Mention): string {
  const written = mention.kind === 'config' ? writtenId(folder, content) : (mention.id ?? writtenId(folder, content));
  const answerOf = (load: LibraryLoad) =>
    load.verdict === 'raises'
      ? 'raises'
      : (load.added.idOf(content) ?? (load.added.has(content) ? 'appended' : 'absent'));
  const answers = [...groupBy(answering(folder), answerOf)];
  if (answers.length === 0)
    return written === undefined
      ? 'ID unknown: no file here gives it one'
      : `**ID ${written}** as written; what loads cannot be told from these files`;
  if (answers.every(([answer]) => answer === written)) return `**ID ${written}**`;
  const outcomes = answers.map(([answer, loads]) => {
    const outcome =
      { raises: '**does not load**', absent: '**is no token**', appended: '**is appended** as a new ID' }[answer] ??
      `**loads as ${answer}**`;
    return answers.length > 1 || answer === 'raises'
      ? `${outcome} in ${nameTargets(loads.map(({ target }) => target))}`
      : outcome;
  });
  return `${written === undefined ? 'has no written ID' : `written ${written}`}, ${outcomes.join('; ')}`;
}

function spelling(folder: Folder, content: string): string {
  const decoded = decodedText(folder, content);
  return decoded === undefined ? '' : `Stands for ${code(`"${decoded}"`)}`;
}

function flagLines(folder: Folder, content: string, mention: Mention): string {
  const main = loadsOf(folder).main;
  const loaded = main.added.tokens.get(content);
  const source = loaded?.source ?? mention;
  if (!loaded && !mention.object)
    return mention.kind === 'vocabulary' ? 'An entry of the base vocabulary, not an added token: it has no flags.' : '';
  const flags: Flags = loaded?.flags ?? withDefaults(mention.flags);
  const others = answering(folder).filter((load) => load !== main && !load.python?.maySetFlags(content));
  const described = FLAGS.toReversed().map((flag) => {
    const written = source.object ? source.flags?.[flag] : undefined;
    const isOverruled = written === !flags[flag];
    const differing = others
      .filter(({ added }) => added.tokens.get(content)?.flags[flag] === !flags[flag])
      .map(({ target }) => target);
    const origin = isOverruled
      ? ` (written ${written}; the loader sets it)`
      : written === undefined
        ? ' by default'
        : '';
    const state = flags[flag] ? `**\`${flag}\`**${origin}: ${FLAG_DOCS[flag]}` : `\`${flag}\` is off${origin}`;
    const dissent = differing.length ? `; **${flags[flag] ? 'off' : 'on'}** in ${nameTargets(differing)}` : '';
    return { flag, line: flags[flag] || isOverruled || dissent ? `- ${state}${dissent}` : undefined };
  });
  const off = described.filter(({ line }) => !line).map(({ flag }) => `\`${flag}\``);
  const lines = [...described.flatMap(({ line }) => line ?? []), ...(off.length ? [`- Off: ${off.join(', ')}`] : [])];
  const doubt =
    main.known && main.python?.maySetFlags(content) ? ["\nThe tokenizer's class may set these flags otherwise."] : [];
  return [...lines, ...doubt].join('\n');
}

function roleLine(folder: Folder, content: string): string {
  const main = loadsOf(folder).main;
  const roles = rolesOf(main, content).map(
    (role) =>
      code(role) +
      (main.specials.roles.get(role)?.mention || main.specials.named.has(role)
        ? ''
        : ` (the class's default in ${titleOf(main.target)})`),
  );
  const stops = generatesText(folder) && stopIds(folder).includes(bestId(folder, content) ?? -1);
  return [
    roles.length ? `${roles.length > 1 ? 'Roles' : 'Role'}: ${roles.join(', ')}.` : '',
    stops ? '`generate()` stops on it.' : '',
  ]
    .join(' ')
    .trim();
}

const IN_EXPORT: Record<ExportedKind, string> = {
  control: 'is a control token, hidden from the output',
  visible: 'is matched whole, and shown in the output',
  plain: 'is ordinary text',
};

function exportLine(folder: Folder, content: string): string {
  const exported = loadsOf(folder).conversion?.result;
  if (!exported || !loadsOf(folder).main.added.tokens.has(content)) return '';
  const id = exportedId(folder, exported, content);
  if (id === undefined) return '**The export to llama.cpp lacks it.**';
  return `In llama.cpp it ${IN_EXPORT[exported.kindOf(id)]}${exported.stopIds.includes(id) ? ', and it ends generation' : ''}.`;
}

function familyLine(folder: Folder, content: string): string {
  const family = familyOf(folder, content);
  if (!family) return '';
  const free = family.members.filter(({ pinned }) => !pinned).length;
  return `${isFree(folder, content) ? 'A free placeholder' : 'A placeholder in use'} named like ${code(family.pattern)}: ${grouped(free)} of ${grouped(family.members.length)} are free.`;
}

function rowLine(folder: Folder, content: string): string {
  const id = loadsOf(folder).known?.added.idOf(content);
  const table = embeddingOf(folder);
  const state = id === undefined ? undefined : rowState(folder, id);
  if (id === undefined || !table || !state) return '';
  if (id < table.rows && adapterTrains(folder, id)) return 'The adapter trains its embedding row.';

  const length = table.normOf(id)?.toPrecision(2);
  const lines: Record<RowState, string> = {
    missing: `**It has no embedding row**: the embedding has ${table.rows}.`,
    unknown: 'It has an embedding row; whether that was trained cannot be told.',
    trained: `Its embedding row looks trained (norm ${length}).`,
    'no-length': `**Its embedding row was never trained**: its norm is ${length}.`,
    twin: "**Its embedding row was never trained**: it is almost identical to another token's.",
  };
  return lines[state];
}

function elsewhere(folder: Folder, content: string, here: Mention): string {
  const others = allMentions(folder, content).filter(
    ({ file, entry }) => file !== here.file || entry.start !== here.entry.start,
  );
  const files = [...groupBy(others, ({ file }) => file)].map(([file, mentions]) => {
    // A file that is one table, or one template, needs no more words.
    const parts = file.endsWith('.jinja')
      ? []
      : mentions.flatMap(({ key, kind }) => (key ? code(key) : (PARTS[kind] ?? [])));
    return `${code(file)}${parts.length ? ` (${[...new Set(parts)].join(', ')})` : ''}`;
  });
  return files.length ? `Also in ${files.join(', ')}.` : '';
}
