import type { Section } from '../../../server/src/protocol/data';
import { grouped } from '../../../server/src/protocol/display';
import { ask, coalesced, keep, kept } from './bridge';
import { button, div, element, span, type View } from './dom';

export class Comparison implements View {
  readonly root: HTMLElement;
  private readonly label = span('muted');
  private readonly output = div('output');
  private old = kept.old;
  /** Counts the changes to either folder. An answer that was asked for before the last is stale. */
  private changes = 0;

  constructor() {
    this.root = div(
      'comparison',
      div(
        'controls',
        button('Choose the old folder…', () => void this.choose(false)),
        button('Choose a GGUF file…', () => void this.choose(true)),
        this.label,
      ),
      this.output,
    );
  }

  outdate(): void {
    this.changes++;
    this.label.textContent = this.old
      ? `From ${this.old.label} to this model`
      : 'Choose the folder that the weights were trained with, such as the base model. Or choose an export, to see whether it has this tokenizer.';
    this.output.replaceChildren(
      ...(this.old ? [element('p', { className: 'muted', role: 'status' }, 'Comparing…')] : []),
    );
  }

  readonly refresh = coalesced(async () => {
    const { old, changes } = this;
    const view =
      old && ((await ask('compare', { old: old.uri })) ?? { error: 'The folder has no tokenizer files any more.' });
    if (!view || changes !== this.changes) return;
    if ('error' in view) return this.output.replaceChildren(element('p', { className: 'note warning' }, view.error));

    const verdict = element(
      'div',
      { className: `verdict ${view.verdict}`, role: 'status' },
      element('h2', {}, view.headline),
      element('p', {}, view.reason),
    );
    this.output.replaceChildren(verdict, ...view.sections.map(drawSection));
  });

  private async choose(isGguf: boolean): Promise<void> {
    this.old = (await ask('chooseFolder', { isGguf })) ?? this.old;
    keep({ old: this.old });
    this.outdate();
    this.refresh();
  }
}

function drawChange({ subject, old, new: now, diff }: Section['rows'][number]): HTMLElement {
  const code = (text: string, className: string) => element('code', { className }, text);
  const diffLine = (line: string) =>
    div('', code(line, line.startsWith('+') ? 'new' : line.startsWith('-') ? 'old' : ''));
  const change = diff?.length
    ? [div('diff', ...diff.map(diffLine))]
    : [code(old, 'old'), span('muted', '→'), code(now, 'new')];
  return element('li', {}, span('subject', subject), ...change);
}

function drawSection({ title, total, rows }: Section): HTMLElement {
  return element(
    'details',
    { open: total <= 30 },
    element('summary', {}, title, span('badge', grouped(total))),
    element('ul', {}, ...rows.map(drawChange)),
    total > rows.length &&
      element(
        'p',
        { className: 'muted' },
        `and ${grouped(total - rows.length)} more; "tokenizer-lens diff --format json" lists them all.`,
      ),
  );
}
