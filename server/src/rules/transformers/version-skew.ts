import { placeOf } from '../../analysis/tokens/mentions';
import type { Plan } from '../../edits/plan';
import { addBosToPostProcessor } from '../../edits/post-processor';
import { setSettings } from '../../edits/settings';
import type { Folder } from '../../folder/folder';
import { ADDITIONAL_LIST, EXTRA_LIST } from '../../formats/mention';
import type { Wrapping } from '../../loaders/library-load';
import { loadsOf } from '../../loaders/loads';
import { chooseClass, namedClass, type Version } from '../../loaders/transformers/class-choice';
import { EntryKind } from '../../syntax/json/entries';
import { type Edit, place } from '../../text/span';
import { likewise, list, quote } from '../../text/wording';
import { type Draft, type Fix, type Rule, severityFor } from '../rule';
import { sharingFinding, valueDrafts } from '../support/reporting';

export const versionSkew: Rule = {
  name: 'version-skew',
  severity: 'error',
  when: 'One major version of transformers cannot load a form, or loses tokens or merges from it. That the two add different BOS or EOS tokens is info, and a warning when both are targets.',
  fixes: 'Write the form that both read.',
  check: (folder) => [
    ...valueDrafts(
      folder,
      ({ skew }) => skew === true,
      (plan) => withSameWrapping(folder, plan),
    ),
    ...droppedList(folder),
    ...droppedMerges(folder),
    ...differentWrapping(folder),
  ],
};

/** The settings under which version 4 adds the same BOS and EOS as version 5. */
function wrappingSettings(folder: Folder): [string, boolean][] {
  const v4 = loadsOf(folder).v4;
  const v5 = loadsOf(folder).v5;
  const old = v4.wrapping;
  const wanted = v5.wrapping;
  if (!old || !wanted || v4.python.wrapsBy === 'file') return [];
  const sides = [
    ['add_bos_token', 'before'],
    ['add_eos_token', 'after'],
  ] as const;
  return sides
    .filter(([, side]) => old[side].length > 0 !== wanted[side].length > 0)
    .map(([key, side]) => [key, wanted[side].length > 0]);
}

/** A folder that version 4 is made to load must not gain a BOS there. */
function withSameWrapping(folder: Folder, plan: Plan): Plan {
  const settings = wrappingSettings(folder.edited(plan.edits));
  return { ...plan, edits: [...plan.edits, ...setSettings(folder, folder.configName, settings)] };
}

function droppedList(folder: Folder): Draft[] {
  const v4 = loadsOf(folder).v4;
  const v5 = loadsOf(folder).v5;
  const lost =
    v4.known && v5.known && !v5.python.addsOwnTokens
      ? v4.specials.listed.filter(({ content }) => content !== '' && !v5.added.has(content))
      : [];
  return sharingFinding(
    folder,
    lost.filter(({ key }) => key === ADDITIONAL_LIST),
  ).map(([first, ...others]) => {
    const rival =
      first.file === folder.configName
        ? `${EXTRA_LIST} stands beside it`
        : `${folder.configName} has a list of its own`;
    return {
      at: placeOf(first),
      token: first.content,
      severity: severityFor(folder, [v5.target], 'error'),
      message: `transformers 5 passes over this ${ADDITIONAL_LIST} because ${rival}, so ${quote(first.content)} is a token only in transformers 4.${likewise(others.length, 'token')} Add it as a token.`,
    };
  });
}

function droppedMerges(folder: Folder): Draft[] {
  const load = loadsOf(folder).v4;
  const { merges, check } = load.merges ?? {};
  if (!merges?.file.endsWith('.txt') || !merges.entries.count || check?.malformed.length || check?.stranded.length)
    return [];
  if (!chooseClass(folder, load.target as Version).skipsOuterMerges) return [];
  const { bytes, lineBreak } = folder.textOf(merges.file);
  const last = merges.entries.count - 1;
  const draft = (entry: number, fact: string, title: string, edit: Edit): Draft => ({
    at: place(merges.file, merges.spanOf(entry)),
    severity: severityFor(folder, [load.target], 'error'),
    message: `${fact}, so transformers 4 drops this merge. ${title}.`,
    fixes: [{ title, plan: () => ({ edits: [edit] }) }],
  });
  const insert = (offset: number, text: string) => ({ file: merges.file, start: offset, end: offset, text });
  return [
    ...(merges.entries.kind(0) === EntryKind.Header
      ? []
      : [draft(0, 'The file has no "#version" line', 'Add the line', insert(0, `#version: 0.2${lineBreak}`))]),
    ...(bytes.at(-1) === 0x0a || last === 0
      ? []
      : [draft(last, 'The file does not end in a line break', 'Add the line break', insert(bytes.length, lineBreak))]),
  ];
}

/** Where only version 4 adds BOS, the model was most likely trained with it. */
function bosInPostProcessor(folder: Folder, old: Wrapping, current: Wrapping): Fix[] {
  const [content] = old.before;
  const id = content === undefined ? undefined : loadsOf(folder).library?.added.idOf(content);
  if (content === undefined || id === undefined || old.after.length + current.before.length + current.after.length > 0)
    return [];
  const plan = () => ({
    edits: addBosToPostProcessor(folder, { content, id }),
    intent: { rewraps: true },
  });
  return [{ title: `Make the post-processor add ${quote(content)}`, plan }];
}

function differentWrapping(folder: Folder): Draft[] {
  const loads = [loadsOf(folder).v4, loadsOf(folder).v5];
  const [old, current] = loads.map((load) => load.wrapping);

  const named = namedClass(folder);
  if (
    !old ||
    !current ||
    JSON.stringify(old) === JSON.stringify(current) ||
    loads.some((load) => load.verdict !== 'loads')
  )
    return [];
  const settings = wrappingSettings(folder);
  const at =
    folder.placeOfSetting('tokenizerConfig', settings[0]?.[0] ?? 'add_bos_token') ??
    (named && place(named.file, named.node));
  const describe = ({ before, after }: typeof old) =>
    list([...before.map((token) => `${quote(token)} before`), ...after.map((token) => `${quote(token)} after`)]) ||
    'nothing around';
  const { targets } = folder.configuration;
  const title = `Write ${list(settings.map(([key, value]) => `"${key}": ${value}`))}`;
  return (at ? [at] : []).map((where) => ({
    at: where,
    severity: loads.every(({ target }) => targets.includes(target)) ? 'warning' : 'info',
    message: `transformers 4 puts ${describe(old)} a text, as add_bos_token and add_eos_token say. transformers 5 follows the post-processor of tokenizer.json and puts ${describe(current)} it. Make the two agree.`,
    fixes: [
      ...bosInPostProcessor(folder, old, current),
      ...(settings.length
        ? [
            {
              title,
              plan: () => ({ edits: setSettings(folder, folder.configName, settings), intent: { rewraps: true } }),
            },
          ]
        : []),
    ],
  }));
}
