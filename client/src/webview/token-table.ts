import type { TokenRow } from '../../../server/src/protocol/data';
import { bare, count, FLAGS } from '../../../server/src/protocol/display';
import type { TokenFilter } from '../../../server/src/protocol/messages';
import { ask, coalesced } from './bridge';
import { button, div, element, select, span, type View } from './dom';

/** As in inspector.css. */
const ROW_HEIGHT = 24;
const MARGIN_ROWS = 60;
const FILTERS: Record<TokenFilter, string> = {
  all: 'All tokens',
  added: 'Added tokens',
  special: 'Special tokens',
  free: 'Free slots',
};

/** Holds only the rows around the visible ones, so its size does not matter. */
export class TokenTable implements View {
  readonly root: HTMLElement;
  private readonly search = element('input', {
    type: 'search',
    placeholder: 'Search by text or ID',
    ariaLabel: 'Search by text or ID',
  });
  private readonly filter = select('Which tokens', FILTERS, 'all');
  private readonly counter = element('span', { className: 'muted', role: 'status' });
  private readonly body = element('div', { className: 'rows', role: 'rowgroup' });
  private readonly scroller = element('div', { className: 'scroller', role: 'grid', tabIndex: 0, ariaLabel: 'Tokens' });
  private shown = { start: 0, total: 0, rows: [] as TokenRow[] };
  private active = 0;

  constructor() {
    const head = ['ID', 'Token', 'Flags', 'Role'].map((name) => element('span', { role: 'columnheader' }, name));
    this.scroller.append(element('div', { className: 'row head', role: 'row' }, ...head), this.body);
    this.root = div('table', div('controls', this.search, this.filter, this.counter), this.scroller);
    this.search.oninput = this.filter.onchange = () => {
      this.scroller.scrollTop = this.active = 0;
      this.refresh();
    };
    this.search.onkeydown = ({ key }) => (key === 'ArrowDown' || key === 'Enter' ? this.scroller.focus() : undefined);
    this.scroller.onscroll = () => this.loadIfNeeded();
    this.scroller.onkeydown = (event) => this.handleKey(event);
    new ResizeObserver(() => this.loadIfNeeded()).observe(this.scroller);
  }

  readonly refresh = coalesced(async () => {
    const { first, last } = this.visibleRows();
    const start = Math.max(0, first - MARGIN_ROWS);
    const found = await ask('tokens', {
      query: this.search.value,
      filter: this.filter.value as TokenFilter,
      start,
      count: last - start + MARGIN_ROWS,
    });
    this.shown = { start, ...(found ?? { total: 0, rows: [] }) };
    this.draw();
  });

  async goTo(id: number): Promise<void> {
    const [row, all] = await Promise.all([
      ask('rowOfId', { id }),
      ask('tokens', { query: '', filter: 'all', start: 0, count: 0 }),
    ]);
    [this.search.value, this.filter.value] = ['', 'all'];
    this.body.style.height = `${(all?.total ?? 0) * ROW_HEIGHT}px`;
    this.active = Math.min(row ?? 0, (all?.total ?? 1) - 1);
    this.scroller.scrollTop = (this.active - 2) * ROW_HEIGHT;
    this.scroller.focus();
    this.refresh();
  }

  private visibleRows(): { first: number; last: number } {
    const { scrollTop, clientHeight } = this.scroller;
    return { first: Math.floor(scrollTop / ROW_HEIGHT), last: Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) };
  }

  private loadIfNeeded(): void {
    const { first, last } = this.visibleRows();
    const { start, rows, total } = this.shown;
    const ahead = MARGIN_ROWS / 3;
    if (Math.max(0, first - ahead) < start || Math.min(total, last + ahead) > start + rows.length) this.refresh();
  }

  private draw(): void {
    const { start, total, rows } = this.shown;
    const hadFocus = this.body.contains(document.activeElement);
    this.counter.textContent = count(total, 'token');
    this.scroller.ariaRowCount = String(total + 1);
    this.scroller.setAttribute('aria-activedescendant', `row-${this.active}`);
    this.body.style.height = `${total * ROW_HEIGHT}px`;
    this.body.replaceChildren(...rows.map((token, index) => this.drawRow(token, start + index)));
    if (hadFocus) this.scroller.focus();
  }

  private drawRow(token: TokenRow, index: number): HTMLElement {
    const { content, id, writtenId, decoded, roles, free, added } = token;
    const cell = (className: string, ...children: (Node | string | false)[]) =>
      element('span', { className, role: 'gridcell' }, ...children);
    const claim = button('Claim', (event) => (event.stopPropagation(), void ask('claim', { slot: content })), 'small');
    claim.tabIndex = index === this.active ? 0 : -1;
    const row = element(
      'div',
      {
        id: `row-${index}`,
        className: 'row',
        role: 'row',
        ariaRowIndex: String(index + 2),
        ariaSelected: String(index === this.active),
      },
      cell('id', String(id ?? writtenId ?? '?')),
      cell(
        'token',
        element('code', { className: token.special ? 'special' : '' }, bare(content)),
        decoded !== undefined && span('muted', bare(`"${decoded}"`)),
        id !== null && writtenId !== null && id !== writtenId && span('wrong', `written ${writtenId}`),
      ),
      cell(
        'muted',
        added
          ? FLAGS.toReversed()
              .filter((flag) => token[flag])
              .join(' ')
          : '',
      ),
      cell('roles', ...roles.map((role) => span('badge', bare(role))), free && claim),
    );
    row.style.top = `${index * ROW_HEIGHT}px`;
    row.onclick = () => this.activate(index, true);
    return row;
  }

  private activate(index: number, reveal: boolean): void {
    this.active = Math.max(0, Math.min(this.shown.total - 1, index));
    const top = this.active * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.scroller;
    this.scroller.scrollTop = Math.max(Math.min(scrollTop, top), top + 2 * ROW_HEIGHT - clientHeight);
    this.draw();
    const token = this.shown.rows[this.active - this.shown.start];
    if (reveal && token) void ask('reveal', { token: token.content });
  }

  private handleKey(event: KeyboardEvent): void {
    const page = Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - 2;
    const steps: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
      Enter: 0,
    };
    if (!(event.key in steps) || (event.key === 'Enter' && event.target !== this.scroller)) return;
    event.preventDefault();
    this.activate(this.active + steps[event.key]!, event.key === 'Enter');
  }
}
