import type { Section } from '../../../server/src/protocol/data';
import { grouped } from '../../../server/src/protocol/display';
import { ask, coalesced } from './bridge';
import { button, div, element, span, type View } from './dom';

export class Comparison implements View {
  readonly root: HTMLElement;
  private readonly label = span(
    'muted',
    'Choose the folder that the weights were trained with, such as the base model.',
  );
  private readonly output = div('output');
  private old: string | undefined;

  constructor() {
    this.root = div(
      'comparison',
      div(
        'controls',
        button('Choose the old folder…', () => void this.choose()),
        this.label,
      ),
      this.output,
    );
  }

  readonly refresh = coalesced(async () => {
    const view = this.old === undefined ? null : await ask('compare', { old: this.old });
    if (!view) return;
    if ('error' in view) return this.output.replaceChildren(element('p', { className: 'note warning' }, view.error));
    const verdict = element(
      'div',
      { className: `verdict ${view.verdict}`, role: 'status' },
      element('h2', {}, view.headline),
      element('p', {}, view.reason),
    );
    this.output.replaceChildren(verdict, ...view.sections.map(drawSection));
  });

  private async choose(): Promise<void> {
    const folder = await ask('chooseFolder', {});
    if (!folder) return;
    this.old = folder.uri;
    this.label.textContent = `From ${folder.label} to this folder`;
    this.output.replaceChildren(element('p', { className: 'muted' }, 'Comparing…'));
    this.refresh();
  }
}

function drawSection({ title, total, rows }: Section): HTMLElement {
  const code = (text: string, className = '') => element('td', { className }, element('code', {}, text));
  const diffLine = (line: string) =>
    div(line.startsWith('+') ? 'new' : line.startsWith('-') ? 'old' : '', element('code', {}, line));
  const lines = rows.map((row) =>
    row.diff?.length
      ? element(
          'tr',
          {},
          element('th', { scope: 'row' }, row.subject),
          element('td', { className: 'diff' }, ...row.diff.map(diffLine)),
        )
      : element(
          'tr',
          {},
          element('th', { scope: 'row' }, row.subject),
          code(row.old, 'old'),
          element('td', { className: 'muted' }, '→'),
          code(row.new, 'new'),
        ),
  );
  return element(
    'details',
    { open: total <= 30 },
    element('summary', {}, title, span('badge', grouped(total))),
    element('table', {}, ...lines),
    total > rows.length &&
      element(
        'p',
        { className: 'muted' },
        `and ${grouped(total - rows.length)} more; "tokenizer-lens diff --format json" lists them all.`,
      ),
  );
}
