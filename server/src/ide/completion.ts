import { isFree } from '../analysis/placeholders/families';
import { bestId, isDefinedToken } from '../analysis/tokens/ids';
import { searchTokens } from '../analysis/tokens/token-list';
import { escapeLike } from '../edits/spelling';
import type { Folder } from '../folder/folder';
import { type Slot, slotsOf } from '../folder/slots';
import { classNames } from '../loaders/transformers/class-choice';
import { type Cursor, cursorAt, inside, type JsonNode, membersOf } from '../syntax/json/nodes';
import { uniqueBy } from '../text/collections';
import { type Span, touches } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { encode, skipSpace } from '../text/utf8';
import { bare } from '../text/wording';
import type { Completion } from './completion-item';
import { keysAt } from './key-docs';
import { newEntry } from './new-entry';
import { stepValues } from './pipeline-docs';
import { namesInTemplate } from './template-completion';
import { templateAt } from './template-hover';

const MOST_TOKENS = 300;
const NAMES_TOKEN =
  /^((?!add_)\w+_token(\/content)?|\w+_special_tokens\/[^/]+(\/content)?|(padding|model)\/(pad|unk)_token)$/;
const NAMES_ID = /^(text_config\/)?\w+_token_(id|ids|index)(\/\*)?$/;

export function completions(folder: Folder, file: string, offset: number): Completion[] {
  const facts = folder.factsOf(file);
  const text = folder.textOf(file);
  const kind = folder.file(file)?.kind;
  const template = templateAt(folder, file, offset);
  if (template) return namesInTemplate(folder, template, offset) ?? inTemplate(folder, file, offset);
  const cursor = cursorAt(facts.root, offset);
  const { node, onKey, path } = cursor;
  const span = typedSpan(text, node, offset);
  if (!cursor.parent) return [];
  if (facts.table?.container === cursor.parent) {
    const isKeyOfEntry =
      onKey && membersOf(cursor.parent).some(({ key, value }) => key === node && value.type !== 'hole');
    const isBeingTyped = node?.type === 'string' && !isKeyOfEntry && (onKey || cursor.parent.type === 'array');
    const isBetweenEntries = !node || ('sound' in node && offset === node.end);
    return isBeingTyped || isBetweenEntries ? [{ kind: 'snippet', ...newEntry(folder, facts.table, span) }] : [];
  }
  if (onKey) return keys(folder, file, cursor, span);

  const at = path.join('/');
  const value = (json: string): Completion => ({ label: json, kind: 'value', text: json, span });
  const values = (options: string[]) => options.map(value);
  const inStep = kind === 'tokenizer' ? stepValues(cursor) : [];
  if (inStep.length) return inStep.map(([json, documentation]) => ({ ...value(json), documentation }));
  if (/(^|\/)(lstrip|rstrip|normalized|single_word|special|add_[be]os_token|add_prefix_space|legacy)$/.test(at))
    return values(['true', 'false']);
  if (at === 'tokenizer_class') return values(classNames().map((name) => `"${name}"`));
  if (/^(padding|truncation)_side$/.test(at)) return values(['"left"', '"right"']);
  if (kind === 'modelConfig' || kind === 'generationConfig') {
    return NAMES_ID.test(at) ? ids(folder, text.slice({ start: span.start, end: offset }), span) : [];
  }
  if (!NAMES_TOKEN.test(at)) return [];
  const typed =
    node?.type === 'string' ? text.slice({ start: inside(node).start, end: Math.min(offset, inside(node).end) }) : '';
  return tokens(folder, typed).map(({ content, label, detail }) => ({
    label,
    detail,
    kind: 'token',
    text: `"${escapeLike(text, content)}"`,
    span,
  }));
}

/** What a completion replaces: the value being typed, but never more than its line, nor what follows an open quote. */
function typedSpan(text: TextBuffer, node: JsonNode | undefined, offset: number): Span {
  const here = { start: offset, end: offset };
  if (!node || 'sound' in node || !touches(node, offset)) return here;
  const written = text.slice(node);
  if (written.trim() === '' || /[\r\n]/.test(written)) return here;
  const runsOn =
    node.type === 'string' &&
    (!/.["']$/.test(written) || !/^\s*([,:}\]\r\n]|$)/.test(text.slice({ start: node.end, end: node.end + 40 })));
  return { start: node.start, end: runsOn ? offset : node.end };
}

function ids(folder: Folder, typed: string, span: Span): Completion[] {
  const matches = ({ content, id }: Slot) => String(id).startsWith(typed) || content.includes(typed);
  return describe(folder, slotsOf(folder).filter(matches)).flatMap(({ label, id }) =>
    id === undefined
      ? []
      : [{ label: `${id} ${label}`, kind: 'token', text: String(id), filter: `${id} ${label}`, span }],
  );
}

/** The added tokens that hold the typed text; once some is typed, entries of the vocabulary too. */
function tokens(folder: Folder, typed: string) {
  const added = slotsOf(folder).filter(({ content }) => content.includes(typed));
  const others = typed.length > 1 && added.length < MOST_TOKENS ? searchTokens(folder, typed) : [];
  // What is half typed may be a piece of the vocabulary, or load as a new token, and is never what was meant.
  const defined = others
    .slice(0, MOST_TOKENS)
    .filter(({ content }) => content !== typed && isDefinedToken(folder, content));
  return describe(folder, [...added, ...defined]);
}

/** Free placeholders come last, so that the cap does not cut off a named token. */
function describe(folder: Folder, candidates: { content: string }[]) {
  return uniqueBy(candidates, ({ content }) => content)
    .sort((a, b) => Number(isFree(folder, a.content)) - Number(isFree(folder, b.content)))
    .slice(0, MOST_TOKENS)
    .map(({ content }) => {
      const id = bestId(folder, content);
      return { content, id, label: bare(content), detail: id === undefined ? undefined : `ID ${id}` };
    });
}

function inTemplate(folder: Folder, file: string, offset: number): Completion[] {
  const text = folder.textOf(file);
  const isJson = folder.textFile(file)?.isJson;
  const typed = /[<[][^\s'"<>[\]\\]*$/.exec(text.slice({ start: Math.max(0, offset - 80), end: offset }))?.[0];
  if (typed === undefined) return [];
  const rest = /^[^\s'"<>[\]\\{}]*[>\]]/.exec(text.slice({ start: offset, end: offset + 80 }))?.[0] ?? '';
  const span = { start: offset - encode(typed).length, end: offset + encode(rest).length };
  return tokens(folder, typed)
    .filter(({ content }) => content.startsWith(typed) && !/['"\\\n]/.test(content))
    .map(({ content, label, detail }) => ({
      label,
      detail,
      kind: 'token',
      text: isJson ? escapeLike(text, content) : content,
      span,
    }));
}

function keys(folder: Folder, file: string, cursor: Cursor, span: Span): Completion[] {
  const { parent, node } = cursor;
  const text = folder.textOf(file);
  const kind = folder.file(file)?.kind;
  const written = new Set(
    membersOf(parent)
      .filter(({ key }) => key !== node)
      .map(({ key }) => key.value),
  );
  const colon = text.bytes[skipSpace(text.bytes, span.end)] === 0x3a ? '' : ': ';
  return Object.entries(keysAt(kind, cursor))
    .filter(([key]) => !written.has(key))
    .map(([key, documentation]) => ({ label: key, kind: 'key', text: `"${key}"${colon}`, span, documentation }));
}
