type Child = Node | string | false | undefined;

/** Builds an element. Strings become text nodes, so a token's text is never read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== false && child !== undefined));
  return node;
}

export const span = (className: string, ...children: Child[]): HTMLElement =>
  element('span', { className }, ...children);

export const div = (className: string, ...children: Child[]): HTMLElement => element('div', { className }, ...children);

export const button = (label: string, onclick: (event: MouseEvent) => void, className = ''): HTMLButtonElement =>
  element('button', { type: 'button', className, onclick }, label);

export function select(ariaLabel: string, options: Record<string, string>, value?: string): HTMLSelectElement {
  return element(
    'select',
    { ariaLabel },
    ...Object.entries(options).map(([key, label]) => element('option', { value: key, selected: key === value }, label)),
  );
}

export function checkbox(label: string, checked: boolean): { root: HTMLElement; input: HTMLInputElement } {
  const input = element('input', { type: 'checkbox', checked });
  return { input, root: element('label', {}, input, label) };
}

export const textBox = (ariaLabel: string, value: string, placeholder = ''): HTMLTextAreaElement =>
  element('textarea', { rows: 1, ariaLabel, value, placeholder, spellcheck: false });

/** The item that an arrow key leads to. Up and down go by lines, where there are several. */
function neighbour(items: HTMLElement[], from: HTMLElement, key: string): HTMLElement | undefined {
  const index = items.indexOf(from);
  const step = key === 'ArrowLeft' || key === 'ArrowUp' ? -1 : 1;
  const ahead = step > 0 ? items.slice(index + 1) : items.slice(0, index).reverse();
  const { offsetTop, offsetLeft } = from;
  const lineTop = /Up|Down/.test(key) ? ahead.find((item) => item.offsetTop !== offsetTop)?.offsetTop : undefined;
  const distance = (item: HTMLElement) => Math.abs(item.offsetLeft - offsetLeft);
  const [nearest] = ahead.filter((item) => item.offsetTop === lineTop).sort((a, b) => distance(a) - distance(b));
  return nearest ?? items.at((index + step) % items.length);
}

/** Makes a group one tab stop, within which the arrow keys move. */
export function rove(items: HTMLElement[], moved?: (item: HTMLElement) => void): void {
  items.forEach((item, index) => {
    item.tabIndex = index === 0 ? 0 : -1;
    item.addEventListener('focus', () => items.forEach((other) => (other.tabIndex = other === item ? 0 : -1)));
    item.addEventListener('keydown', (event) => {
      const next = event.key.startsWith('Arrow')
        ? neighbour(
            items.filter(({ hidden }) => !hidden),
            item,
            event.key,
          )
        : undefined;
      if (!next) return;
      event.preventDefault();
      next.focus();
      moved?.(next);
    });
  });
}

/** A part of the page that shows the folder, and is told when that has changed. */
export interface View {
  root: HTMLElement;
  /** What it shows is no longer current. `isOther`: it is even of another folder. */
  outdate(isOther: boolean): unknown;
  refresh(): void;
}
