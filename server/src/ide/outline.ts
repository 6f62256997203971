import { familyOf } from '../analysis/placeholders/families';
import type { Folder } from '../folder/folder';
import { listsIn } from '../formats/facts';
import type { Mention } from '../formats/mention';
import { type JsonNode, type Member, membersOf } from '../syntax/json/nodes';
import { firstOf, itemAt, lastOf, present } from '../text/collections';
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

const MOST_CHILDREN = 1000;
const MOST_FOLDS = 5000;

/** Neighbouring members of one placeholder family as one run, and every other token as a run of one. */
function runsOf(folder: Folder, mentions: Mention[]): Mention[][] {
  const runs: Mention[][] = [];
  mentions.forEach((mention, index) => {
    const family = familyOf(folder, present(mention.content));
    if (family && index > 0 && family === familyOf(folder, present(itemAt(mentions, index - 1).content)))
      lastOf(runs).push(mention);
    else runs.push([mention]);
  });
  return runs;
}

const spanOfRun = (run: Mention[]): Span => ({ start: firstOf(run).entry.start, end: lastOf(run).entry.end });

/** The containers of a file that hold tokens, with those tokens. */
function tokenContainers(folder: Folder, file: string): Map<JsonNode, Mention[]> {
  const { facts } = present(folder.textFile(file));
  const { table } = facts;
  const lists = listsIn(facts).map(({ member, tokens }) => [member.value, tokens] as const);
  return new Map<JsonNode, Mention[]>([...(table ? [[table.container, table.entries] as const] : []), ...lists]);
}

function summaryOf(run: Mention[]): string {
  const ids = run.flatMap((mention) => mention.id ?? []).sort((a, b) => a - b);
  return count(run.length, 'placeholder') + (ids.length ? `, ${idRange(firstOf(ids), lastOf(ids))}` : '');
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

  function tokenItem(run: Mention[]): OutlineItem {
    const [{ content = '', id, nameAt, entry }] = run as [Mention];
    // Editors pin the first line of a symbol while the rest scrolls by, so a run's symbol is no more than its first entry.
    const shared = { span: entry, nameAt: { start: entry.start, end: present(nameAt).end }, children: [] };
    if (run.length === 1)
      return { ...shared, kind: 'token', name: label(content), detail: id === undefined ? '' : String(id) };
    return { ...shared, kind: 'run', name: label(present(familyOf(folder, content)).pattern), detail: summaryOf(run) };
  }

  function memberItem({ key, value, start, end }: Member, depth: number): OutlineItem {
    const size = containers.get(value)?.length ?? (value.type === 'table' ? value.rows.count : undefined);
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

  return childrenOf(present(folder.textFile(file)).facts.root, 0);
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
  visit(present(folder.textFile(file)).facts.root);
  for (const node of containers) {
    if (node.type === 'object') node.members.forEach(({ value }) => visit(value));
    else if (node.type === 'array') node.items.forEach(visit);
  }
  return [...placeholderRuns(folder, file), ...containers.map(({ start, end }) => ({ start, end }))].slice(
    0,
    MOST_FOLDS,
  );
}
