import { familyOf } from '../analysis/placeholders/families';
import type { Folder } from '../folder/folder';
import { listsIn } from '../formats/facts';
import { type NameMention } from '../formats/mention';
import { type JsonNode, type Member, membersOf } from '../syntax/json/nodes';
import { endsOf, hasItems, type NonEmpty, runsIn } from '../text/collections';
import type { Span } from '../text/span';
import { bare, count, idRange } from '../text/wording';

export interface OutlineItem {
  name: string;
  detail: string;
  kind: JsonNode['type'] | 'token' | 'run';
  span: Span;
  nameAt: Span;
  children: OutlineItem[];
}

type Run = NonEmpty<NameMention>;

const MOST_CHILDREN = 1000;
const MOST_FOLDS = 5000;

/** Neighbouring members of one placeholder family as one run, and every other token as a run of one. */
const runsOf = (folder: Folder, mentions: NameMention[]): Run[] =>
  runsIn(mentions, (earlier, later) => {
    const family = familyOf(folder, later.content);
    return family !== undefined && family === familyOf(folder, earlier.content);
  });

const spanOfRun = (run: Run): Span => ({ start: run[0].entry.start, end: endsOf(run).last.entry.end });

/** The containers of a file that hold tokens, with those tokens. */
function tokenContainers(folder: Folder, file: string): Map<JsonNode, NameMention[]> {
  const facts = folder.factsOf(file);
  const { table } = facts;
  const lists = listsIn(facts).map(({ member, tokens }) => [member.value, tokens] as const);
  return new Map<JsonNode, NameMention[]>([...(table ? [[table.container, table.entries] as const] : []), ...lists]);
}

function summaryOf(run: Run): string {
  const ids = run.flatMap((mention) => mention.id ?? []).sort((a, b) => a - b);
  return count(run.length, 'placeholder') + (hasItems(ids) ? `, ${idRange(ids[0], endsOf(ids).last)}` : '');
}

/** The runs of a file's placeholders, each with what it holds. */
export const placeholderRuns = (folder: Folder, file: string): (Span & { summary: string })[] =>
  [...tokenContainers(folder, file).values()]
    .flatMap((tokens) => runsOf(folder, tokens))
    .filter((run) => run.length > 1)
    .map((run) => ({ ...spanOfRun(run), summary: summaryOf(run) }));

const label = (text: string): string => bare(text) || '""';

export function outline(folder: Folder, file: string): OutlineItem[] {
  const containers = tokenContainers(folder, file);

  function tokenItem(run: Run): OutlineItem {
    const [{ content, id, nameAt, entry }] = run;
    const family = run.length > 1 && familyOf(folder, content);
    // Editors pin the first line of a symbol while the rest scrolls by, so a run's symbol is no more than its first entry.
    const shared = { span: entry, nameAt: { start: entry.start, end: nameAt.end }, children: [] };
    if (!family) return { ...shared, kind: 'token', name: label(content), detail: id === undefined ? '' : String(id) };
    return { ...shared, kind: 'run', name: label(family.pattern), detail: summaryOf(run) };
  }

  function memberItem({ key, value, start, end }: Member, depth: number): OutlineItem {
    const size = containers.get(value)?.length ?? (value.type === 'table' ? value.entries.count : undefined);
    const detail =
      size !== undefined ? count(size, 'entry', 'entries') : 'value' in value ? label(String(value.value)) : '';
    return {
      name: label(key.value),
      detail,
      kind: value.type,
      span: { start, end: Math.max(end, key.end) },
      nameAt: key,
      children: childrenOf(value, depth + 1),
    };
  }

  function childrenOf(node: JsonNode | undefined, depth: number): OutlineItem[] {
    const tokens = node && containers.get(node);
    if (tokens) return runsOf(folder, tokens).slice(0, MOST_CHILDREN).map(tokenItem);
    return depth > 1
      ? []
      : membersOf(node)
          .slice(0, depth ? 100 : MOST_CHILDREN)
          .map((member) => memberItem(member, depth));
  }

  return childrenOf(folder.factsOf(file).root, 0);
}

export interface Fold extends Span {
  /** Present for a placeholder run, which has no closing bracket to leave in view. */
  summary?: string;
}

/** The placeholder runs, then the containers, outermost first, up to a cap. */
export function folds(folder: Folder, file: string): Fold[] {
  const containers: JsonNode[] = [];
  const visit = (node: JsonNode | undefined) =>
    node && 'sound' in node && containers.length < MOST_FOLDS && containers.push(node);
  visit(folder.factsOf(file).root);
  for (const node of containers) {
    if (node.type === 'object') node.members.forEach(({ value }) => visit(value));
    else if (node.type === 'array') node.items.forEach(visit);
  }
  return [...placeholderRuns(folder, file), ...containers.map(({ start, end }) => ({ start, end }))].slice(
    0,
    MOST_FOLDS,
  );
}
