import type { Note, Piece, Place, PlaygroundResult, PreviewedChat, Stage } from '../../../server/src/protocol/data';
import { count, grouped, visible } from '../../../server/src/protocol/display';
import { ask } from './bridge';
import { button, div, element, rove, span } from './dom';

const MOST_PIECES = 4000;
const TINTS = 5;

const spelled = (text: string): string => visible(text).replaceAll(' ', '␣');
export const withBreaks = (text: string): string => text.split('\n').map(visible).join('↵\n');
const reveal = (at: Place) => void ask('revealPlace', { at });

/** A click, or Enter, selects the part of the template that printed it. */
function traced(node: HTMLElement, at: Place | undefined): HTMLElement {
  if (!at) return node;
  node.classList.add('traced');
  node.onclick = () => reveal(at);
  node.onkeydown = ({ key }) => (key === 'Enter' ? reveal(at) : undefined);
  return node;
}

function drawPiece(
  { id, token, text, kind, isTrained, isCut, isPadding, at, partOf }: Piece,
  index: number,
): HTMLElement[] {
  const label = element(
    'code',
    {},
    ...(partOf
      ? [spelled(partOf), span('muted', ` ${text.replace(/[^]*?(\\x|<0x)(..)>?|[^]+/g, '$2')}`)]
      : [spelled(text)]),
  );
  const className = `piece ${kind} tint-${index % TINTS}${isTrained ? ' trained' : ''}${isCut ? ' cut' : ''}${isPadding ? ' padding' : ''}`;
  const piece = traced(element('span', { className, title: visible(token) }, label, span('piece-id', String(id))), at);
  return text.endsWith('\n') ? [piece, div('line-break')] : [piece];
}

export const drawPieces = (pieces: Piece[]): HTMLElement[] => [
  div('pieces', ...pieces.slice(0, MOST_PIECES).flatMap(drawPiece)),
  ...(pieces.length > MOST_PIECES
    ? [element('p', { className: 'muted' }, `The first ${grouped(MOST_PIECES)} are drawn.`)]
    : []),
];

export const drawNote = ({ level, message }: Note): HTMLElement =>
  element('p', { className: `note ${level}`, role: 'note' }, message);

function drawChat({ text, parts }: PreviewedChat): HTMLElement {
  const nodes = parts.map(({ start, end, at, isTrained }) =>
    traced(span(isTrained ? 'trained' : '', withBreaks(text.slice(start, end))), at),
  );
  rove(nodes);
  return element(
    'pre',
    { ariaLabel: 'The rendered template' },
    ...(nodes.length ? nodes : [span('muted', 'The template prints nothing.')]),
  );
}

function drawStages(stages: Stage[]): HTMLElement {
  const rows = stages.flatMap(({ title, parts, at }) => [
    element('dt', {}, at ? button(title, () => reveal(at), 'link') : title),
    element('dd', {}, ...parts.map((part) => element('code', {}, spelled(part)))),
  ]);
  return element('dl', { className: 'stages' }, ...rows);
}

export function drawResult({
  loader,
  stages,
  chat,
  pieces,
  notes,
  error,
  errorAt,
}: Omit<PlaygroundResult, 'encoding'>): HTMLElement[] {
  const trained = pieces.filter(({ isTrained }) => isTrained).length;
  const mask =
    chat && (chat.trained ? `${grouped(trained)} trained, underlined in green` : 'the template marks no replies');
  const detail = [`in ${loader}`, mask].filter(Boolean).join(' · ');
  const parts = [
    error !== undefined &&
      element(
        'p',
        { className: 'note warning', role: 'alert' },
        error,
        errorAt && button('Show', () => reveal(errorAt), 'link'),
      ),
    !error && element('h2', { role: 'status' }, count(pieces.length, 'token'), span('muted', detail)),
    ...notes.map(drawNote),
    stages !== undefined && drawStages(stages),
    chat !== undefined && drawChat(chat),
    ...(error ? [] : drawPieces(pieces)),
  ];
  return parts.filter((part) => part !== false);
}
