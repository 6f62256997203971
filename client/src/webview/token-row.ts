import type { TokenRow } from '../../../server/src/protocol/data';
import { bare, FLAGS, visible } from '../../../server/src/protocol/display';
import { element, span } from './dom';

/** Placeholders differ at their end, so a name that does not fit is cut in the middle. */
const KEPT_END = 8;

const flagsOf = (token: TokenRow): string[] => (token.added ? FLAGS.toReversed().filter((flag) => token[flag]) : []);

function warningsOf({ id, writtenId, rowFault }: TokenRow): string[] {
  const shifted = id !== null && writtenId !== null && id !== writtenId;
  return [...(shifted ? [`written ${writtenId}`] : []), ...(rowFault ? [rowFault] : [])];
}

/** All that a row says, for where it has room. */
export function describeRow(token: TokenRow): string {
  const { id, writtenId, content, decoded, roles, free } = token;
  const spelling =
    decoded === undefined ? bare(content, Infinity) : `"${visible(decoded)}", spelt ${bare(content, Infinity)}`;
  return [
    `ID ${id ?? writtenId ?? 'unknown'}`,
    spelling,
    ...roles.map(visible),
    ...warningsOf(token),
    ...flagsOf(token),
    ...(free ? ['free'] : []),
  ].join(' · ');
}

function drawName({ content, decoded, special }: TokenRow): HTMLElement {
  const characters = [...(decoded === undefined ? bare(content, Infinity) : `"${visible(decoded)}"`)];
  const start = characters.slice(0, -KEPT_END);
  const end = characters.slice(-KEPT_END);
  return element('code', { className: special ? 'special' : '' }, span('cut', start.join('')), span('', end.join('')));
}

/** The readable text comes first, and its spelling in the file takes the room that is left. */
export function drawCells(token: TokenRow, action: HTMLElement | false): HTMLElement[] {
  const cell = (className: string, ...children: (Node | string | false)[]) =>
    element('span', { className, role: 'gridcell' }, ...children);
  return [
    cell('id', String(token.id ?? token.writtenId ?? '?')),
    cell('token', drawName(token), token.decoded !== undefined && span('muted cut spelling', bare(token.content))),
    cell(
      'notes',
      ...token.roles.map((role) => span('badge', bare(role))),
      ...warningsOf(token).map((warning) => span(token.free ? 'muted' : 'doubtful', warning)),
      span('muted cut', flagsOf(token).join(' ')),
    ),
    cell('action', action),
  ];
}
