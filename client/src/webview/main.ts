import { count, grouped, visible } from '../../../server/src/protocol/display';
import type { Overview } from '../../../server/src/protocol/messages';
import { ask, coalesced, listen } from './bridge';
import { Comparison } from './comparison';
import { button, div, element, rove, span, type View } from './dom';
import { drawMap } from './id-map';
import { Playground } from './playground';
import { TokenTable } from './token-table';

const heading = element('header');
const map = div('map');
const table = new TokenTable();
const playground = new Playground();
const views: Record<string, View> = {
  Map: { root: div('', map, table.root), refresh: table.refresh },
  Playground: playground,
  Compare: new Comparison(),
};
let current = views.Map!;

const tabs = Object.entries(views).map(([name, view]) => {
  view.root.role = 'tabpanel';
  view.root.ariaLabel = name;
  return Object.assign(
    button(name, () => (open(view), view.refresh())),
    { role: 'tab' },
  );
});

function open(view: View): void {
  current = view;
  Object.values(views).forEach((other, index) => {
    other.root.hidden = other !== view;
    tabs[index]!.ariaSelected = String(other === view);
  });
}

function describe({ folder, tokens, free, hasVocabulary, vocabSize, errors, warnings }: Overview): Node[] {
  const facts = [
    count(tokens, hasVocabulary ? 'token' : 'added token'),
    `${grouped(free)} free`,
    vocabSize !== undefined && `vocab_size ${grouped(vocabSize)}`,
  ];
  const problems = [
    errors > 0 && span('wrong', count(errors, 'error')),
    warnings > 0 && span('doubtful', count(warnings, 'warning')),
  ];
  return [
    element('h1', {}, visible(folder)),
    span('muted', facts.filter(Boolean).join(' · ')),
    ...problems.filter((problem) => problem !== false),
  ];
}

const refresh = coalesced(async () => {
  const overview = await ask('overview', {});
  heading.replaceChildren(...(overview ? describe(overview) : ['The folder has no tokenizer files any more.']));
  map.replaceChildren(...(overview ? drawMap(overview, (id) => void table.goTo(id)) : []));
  if (overview) playground.adapt(overview.template);
  current.refresh();
});

rove(tabs, (tab) => tab.click());
open(views[document.body.dataset.tab ?? ''] ?? current);
document.body.append(
  heading,
  element('nav', { role: 'tablist' }, ...tabs),
  ...Object.values(views).map(({ root }) => root),
);
listen((tab) => {
  open(views[tab ?? ''] ?? current);
  refresh();
});
refresh();
