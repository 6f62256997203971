import { count, tokenCounts, visible, zip } from '../../../server/src/protocol/display';
import type { Overview } from '../../../server/src/protocol/messages';
import { ask, coalesced, keep, kept, listen } from './bridge';
import { Comparison } from './comparison';
import { button, checkbox, div, element, rove, span, type View } from './dom';
import { drawMap } from './id-map';
import { Playground } from './playground';
import { TokenTable } from './token-table';
import { TrainingRecordView } from './training-record';

const heading = div('heading');
const pin = checkbox('Pin', false);
const map = div('map');
const table = new TokenTable();
const playground = new Playground();
let current: View = {
  root: div('', map, table.root),
  refresh: table.refresh,
  outdate: (isOther) => isOther && (map.replaceChildren(), table.reset()),
};
const views: Record<string, View> = {
  Map: current,
  Playground: playground,
  Compare: new Comparison(),
  Row: new TrainingRecordView(),
};

const tabs = Object.entries(views).map(([name, view]) => {
  view.root.role = 'tabpanel';
  view.root.ariaLabel = name;
  return Object.assign(
    button(name, () => (open(name), view.refresh())),
    { role: 'tab' },
  );
});

function open(tab: string): void {
  current = views[tab] ?? current;
  keep({ tab });
  for (const [view, label] of zip(Object.values(views), tabs)) {
    view.root.hidden = view !== current;
    // There is no row to show until one is clicked.
    label.hidden = view === views.Row && view !== current;
    label.ariaSelected = String(view === current);
  }
}

function describe(overview: Overview): Node[] {
  const { folder, vocabSize, rows, errors, warnings, unreadable } = overview;
  const facts = [
    ...tokenCounts(overview),
    vocabSize !== undefined && vocabSize !== rows && `vocab_size ${vocabSize}`,
    rows !== undefined && `${rows} embedding rows`,
  ];
  const problems = [
    errors > 0 && span('wrong', count(errors, 'error')),
    warnings > 0 && span('doubtful', count(warnings, 'warning')),
  ];
  return [
    element('h1', {}, visible(folder)),
    unreadable ? span('wrong', unreadable) : span('muted', facts.filter(Boolean).join(' · ')),
    ...problems.filter((problem) => problem !== false),
  ];
}

const refresh = coalesced(async () => {
  const { file } = kept;
  const overview = await ask('overview', {});
  if (file !== kept.file) return;

  heading.replaceChildren(...(overview ? describe(overview) : ['The folder has no tokenizer files any more.']));
  map.replaceChildren(...(overview ? drawMap(overview, (id) => void table.goTo(id)) : []));
  if (overview) playground.adapt(overview.template);
  current.refresh();
});

pin.root.title = 'Stay on this folder when the editor moves to another';
pin.input.onchange = () => void ask('pin', { isPinned: pin.input.checked });
rove(tabs, (tab) => tab.click());
open(kept.tab ?? 'Map');
document.body.append(
  element('header', {}, heading, pin.root),
  element('nav', { role: 'tablist' }, ...tabs),
  ...Object.values(views).map(({ root }) => root),
);

listen((shown, preview) => {
  const isOther = shown.file !== kept.file;
  const isOtherModel = shown.folder !== kept.folder;
  keep(shown);
  pin.input.checked = shown.isPinned;
  if (isOtherModel && current === views.Row) open('Map');
  if (isOther) heading.replaceChildren(span('muted', 'Reading the folder…'));
  for (const view of Object.values(views)) view.outdate(isOther);
  if (typeof preview === 'object') {
    keep({ row: preview });
    open('Row');
  } else if (preview) {
    open('Playground');
    playground.showConversation();
  }
  refresh();
});
void ask('ready', {});
