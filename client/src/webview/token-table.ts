import type { TokenRow } from '../../../server/src/protocol/data';
import { count } from '../../../server/src/protocol/display';
import type { Requests, TokenFilter } from '../../../server/src/protocol/messages';
import { ask, coalesced, keep, kept } from './bridge';
import { button, div, element, select } from './dom';
import { describeRow, drawCells } from './token-row';

/** Below this width a row has its notes on a second line. */
const WIDE = 600;
const ROW_HEIGHTS = { wide: 24, narrow: 38 };
const MARGIN_ROWS = 60;
const FILTERS: Record<TokenFilter, string> = {
  all: 'All tokens',
  added: 'Added tokens',
  special: 'Special tokens',
  free: 'Free placeholders',
};

/** Holds only the rows around the visible ones, so its size does not matter. */
export class TokenTable {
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
  private shown: Requests['tokens']['result'] & { start: number } = { start: 0, total: 0, rows: [] };
  private readonly detail = element('p', { className: 'detail muted' });
  private active = 0;
  private rowHeight = ROW_HEIGHTS.wide;

  constructor() {
    const head = ['ID', 'Token', 'Notes'].map((name) =>
      element('span', { role: 'columnheader', className: name.toLowerCase() }, name),
    );
    this.scroller.append(element('div', { className: 'row head', role: 'row' }, ...head), this.body);
    this.root = div('table', div('controls', this.search, this.filter, this.counter), this.scroller, this.detail);
    this.search.value = kept.search?.query ?? '';
    this.filter.value = kept.search?.filter ?? 'all';
    this.search.oninput = this.filter.onchange = () => {
      this.scroller.scrollTop = this.active = 0;
      this.refresh();
    };
    this.search.onkeydown = ({ key }) => (key === 'ArrowDown' || key === 'Enter' ? this.scroller.focus() : undefined);
    this.scroller.onscroll = () => this.loadIfNeeded();
    this.scroller.onkeydown = (event) => this.handleKey(event);
    new ResizeObserver(() => this.fit()).observe(this.scroller);
  }

  reset(): void {
    this.scroller.scrollTop = this.active = 0;
    this.shown = { start: 0, total: 0, rows: [] };
    this.draw();
  }

  readonly refresh = coalesced(async () => {
    const { first, last } = this.visibleRows();
    const start = Math.max(0, first - MARGIN_ROWS);
    const search = { query: this.search.value, filter: this.filter.value as TokenFilter };
    keep({ search });
    const found = await ask('tokens', {
      ...search,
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
    this.body.style.height = `${(all?.total ?? 0) * this.rowHeight}px`;
    this.active = Math.min(row ?? 0, (all?.total ?? 1) - 1);
    this.scroller.scrollTop = (this.active - 2) * this.rowHeight;
    this.scroller.focus();
    this.refresh();
  }

  private fit(): void {
    const { first } = this.visibleRows();
    const isNarrow = this.scroller.clientWidth < WIDE;
    const height = isNarrow ? ROW_HEIGHTS.narrow : ROW_HEIGHTS.wide;
    this.scroller.classList.toggle('narrow', isNarrow);
    if (height !== this.rowHeight) {
      this.rowHeight = height;
      this.draw();
      this.scroller.scrollTop = first * height;
    }
    this.loadIfNeeded();
  }

  private visibleRows(): { first: number; last: number } {
    const { scrollTop, clientHeight } = this.scroller;
    return {
      first: Math.floor(scrollTop / this.rowHeight),
      last: Math.ceil((scrollTop + clientHeight) / this.rowHeight),
    };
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
    this.body.style.height = `${total * this.rowHeight}px`;
    this.body.replaceChildren(...rows.map((token, index) => this.drawRow(token, start + index)));
    this.scroller.classList.toggle(
      'plain',
      !rows.some(({ added, roles, free, rowFault }) => added || roles.length || free || rowFault),
    );
    const token = rows[this.active - start];
    this.detail.textContent = token ? describeRow(token) : '';
    if (hadFocus) this.scroller.focus();
  }

  private drawRow(token: TokenRow, index: number): HTMLElement {
    const claim = button('Claim', (event) => (event.stopPropagation(), void this.claim(token.content, index)), 'small');
    claim.tabIndex = index === this.active ? 0 : -1;
    const row = element(
      'div',
      {
        id: `row-${index}`,
        className: 'row',
        role: 'row',
        ariaRowIndex: String(index + 2),
        ariaSelected: String(index === this.active),
        title: describeRow(token),
      },
      ...drawCells(token, token.free && !this.shown.isReadOnly && claim),
    );
    Object.assign(row.style, { top: `${index * this.rowHeight}px`, height: `${this.rowHeight}px` });
    row.onclick = () => this.activate(index, true);
    return row;
  }

  private async claim(slot: string, index: number): Promise<void> {
    this.active = index;
    await ask('claim', { slot });
    this.scroller.focus();
  }

  private activate(index: number, reveal: boolean): void {
    this.active = Math.max(0, Math.min(this.shown.total - 1, index));
    const top = this.active * this.rowHeight;
    const { scrollTop, clientHeight } = this.scroller;
    this.scroller.scrollTop = Math.max(Math.min(scrollTop, top), top + 2 * this.rowHeight - clientHeight);
    this.draw();
    const token = this.shown.rows[this.active - this.shown.start];
    if (reveal && token) void ask('reveal', { token: token.content });
  }

  private handleKey(event: KeyboardEvent): void {
    const page = Math.floor(this.scroller.clientHeight / this.rowHeight) - 2;
    const steps: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
      Enter: 0,
    };
    const step = steps[event.key];
    if (step === undefined || (event.key === 'Enter' && event.target !== this.scroller)) return;
    event.preventDefault();
    this.activate(this.active + step, event.key === 'Enter');
  }
}
