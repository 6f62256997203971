import type { IdKind, IdRun } from '../../../server/src/protocol/data';
import { bare, capitalized, endsOf, grouped, hasItems, type NonEmpty } from '../../../server/src/protocol/display';
import type { Overview } from '../../../server/src/protocol/messages';
import { ask, coalesced } from './bridge';
import { div, element, rove, span } from './dom';

const KINDS: Record<IdKind, string> = {
  base: 'base vocabulary',
  special: 'special',
  added: 'added, not special',
  free: 'free placeholders',
  claimed: 'claimed placeholders',
  spare: 'spare rows',
  gap: 'skipped',
  conflict: 'in conflict',
  unknown: 'not in these files',
};

/** A longer run is drawn as one labelled bar. */
const MOST_CELLS = { bulk: 24, tokens: 300 };
const MOST_RUNS = 400;

const sizeOf = ({ first, last }: IdRun): number => last - first + 1;
const rangeOf = ({ first, last }: IdRun): string => (first === last ? `ID ${first}` : `IDs ${first} to ${last}`);

/** The range of IDs twice: to scale, and with room for each added token. */
export function drawMap({ runs, vocabSize: configured, rows }: Overview, choose: (id: number) => void): HTMLElement[] {
  const limit = rows ?? configured;
  const limitLabel = rows === undefined ? `vocab_size ${configured ?? 0}` : `${rows} embedding rows`;
  if (!hasItems(runs)) return [element('p', { className: 'muted' }, 'These files give no token an ID.')];
  const readout = element(
    'p',
    { className: 'readout muted', ariaLive: 'polite' },
    'One square is one ID. Choose one to find it in the table.',
  );
  return [toScale(runs, limit), detail(runs, { id: limit, label: limitLabel }, readout, choose), readout, legend(runs)];
}

function toScale(runs: NonEmpty<IdRun>, limit: number | undefined): HTMLElement {
  const total = endsOf(runs).last.last + 1;
  const bar = div('scale');
  const put = (node: HTMLElement, first: number, size: number) => {
    Object.assign(node.style, {
      left: `min(${(100 * first) / total}%, 100% - 2px)`,
      width: `${(100 * size) / total}%`,
    });
    bar.append(node);
  };
  for (const run of runs.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MOST_RUNS))
    put(div(`id-${run.kind}`), run.first, sizeOf(run));
  if (limit !== undefined) put(div('limit'), limit, 0);
  const ends = div('scale-ends muted', span('', '0'), span('', 'all IDs, to scale'), span('', String(total - 1)));
  return element('div', { ariaHidden: 'true' }, bar, ends);
}

function detail(
  runs: IdRun[],
  limit: { id: number | undefined; label: string },
  readout: HTMLElement,
  choose: (id: number) => void,
): HTMLElement {
  const grid = element('div', { className: 'cells', role: 'toolbar', ariaLabel: 'The IDs, run by run' });
  const stops: HTMLElement[] = [];
  let pointed = { id: 0, kind: '' };
  const nameToken = coalesced(async () => {
    const { id, kind } = pointed;
    const [token] = (await ask('tokens', { query: String(id), filter: 'all', start: 0, count: 1 }))?.rows ?? [];
    const named = token && (token.id ?? token.writtenId) === id;
    readout.replaceChildren(`ID ${id} · `, ...(named ? [element('code', {}, bare(token.content)), ' · '] : []), kind);
  });

  for (const run of runs.slice(0, MOST_RUNS).flatMap((whole) => splitAt(whole, limit.id))) {
    const { kind, first } = run;
    const untrained = run.isUntrained ? ', untrained' : '';
    const description = `${rangeOf(run)}: ${KINDS[kind]}${untrained}`;
    const hasToken = !['spare', 'gap', 'unknown'].includes(kind);
    const isBar = sizeOf(run) > (['base', 'spare', 'unknown'].includes(kind) ? MOST_CELLS.bulk : MOST_CELLS.tokens);
    for (let id = first; id <= (isBar ? first : run.last); id++) {
      const cell = element('button', {
        type: 'button',
        className: `${isBar ? 'bar' : 'cell'} id-${kind}${run.isUntrained ? ' untrained' : ''}`,
        onclick: () => hasToken && choose(id),
      });
      cell.ariaLabel = id === first ? description : `ID ${id}`;
      cell.onmouseenter = cell.onfocus = () => {
        pointed = { id, kind: KINDS[kind].replace('placeholders', 'placeholder').replace('rows', 'row') + untrained };
        if (isBar) readout.replaceChildren(description);
        else nameToken();
      };
      if (isBar) cell.append(`${sizeOf(run)} ${KINDS[kind]}${untrained}`);
      stops.push(cell);
      grid.append(cell);
    }
    if (run.last + 1 === limit.id) grid.append(span('limit-label', limit.label));
  }
  if (runs.length > MOST_RUNS) grid.append(span('muted', `and ${grouped(runs.length - MOST_RUNS)} more runs`));
  rove(stops);
  return grid;
}

function splitAt(run: IdRun, id: number | undefined): IdRun[] {
  return id !== undefined && run.first < id && id <= run.last
    ? [
        { ...run, last: id - 1 },
        { ...run, first: id },
      ]
    : [run];
}

function legend(runs: IdRun[]): HTMLElement {
  const entry = (className: string, name: string, counted: IdRun[]) => {
    const total = counted.reduce((sum, run) => sum + sizeOf(run), 0);
    return total > 0 && element('li', {}, span(`cell ${className}`), capitalized(name), span('muted', String(total)));
  };
  const kinds = Object.entries(KINDS).map(([kind, name]) =>
    entry(
      `id-${kind}`,
      name,
      runs.filter((run) => run.kind === kind),
    ),
  );
  return element(
    'ul',
    { className: 'legend' },
    ...kinds,
    entry(
      'id-base untrained',
      'row never trained',
      runs.filter(({ isUntrained }) => isUntrained),
    ),
  );
}
