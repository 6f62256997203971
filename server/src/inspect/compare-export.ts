import { changedTemplate, departuresOf, loneGguf, unheededEnd } from '../analysis/exports/exports';
import { retokenizationsOf } from '../analysis/exports/retokenization';
import { isFree } from '../analysis/placeholders/families';
import { piecesIn } from '../analysis/tokens/pieces';
import { Refusal } from '../edits/plan';
import { Folder } from '../folder/folder';
import { FILE } from '../formats/file-kinds';
import type { GgufTokenizer } from '../formats/gguf';
import { PIECE_TYPE } from '../formats/sentencepiece/proto';
import { type Export, isFiller } from '../loaders/llama-cpp/export';
import { exportInFile } from '../loaders/llama-cpp/runtime';
import { loadsOf } from '../loaders/loads';
import { describeRetokenization, nameExport } from '../phrases/exports';
import { count, grouped, likewise, list, quote } from '../text/wording';
import { type SettingChange, templateSettings } from './compare-settings';
import { areNone, type TokenChanges } from './compare-tokens';
import { type Comparison, templateCaution, VERDICTS } from './comparison';

// Whether a GGUF file has the tokenizer of a folder, or of another such file.

const COMPARED_ROLES = ['bos', 'eos', 'unk', 'pad'];

const tokenizerIn = (folder: Folder): GgufTokenizer | undefined => loneGguf(folder)?.facts.gguf?.tokenizer;

function tokenChangesIn(source: Folder, packed: Folder, exported: Export): TokenChanges {
  const changes: TokenChanges = { added: [], removed: [], renamed: [], moved: [], flags: [] };
  for (const { id, content, exported: there } of departuresOf(source, exported)) {
    const elsewhere = exported.vocabulary?.idOf(content);
    if (elsewhere !== undefined) changes.moved.push({ content, old: id, new: elsewhere });
    else if (there === undefined) changes.removed.push({ content, id });
    else changes.renamed.push({ id, old: content, new: there });
  }
  const { added } = loadsOf(source).main;
  for (let id = added.rows; id < loadsOf(packed).main.added.rows; id++) {
    const content = exported.contentOf(id);
    if (content !== undefined && !isFiller(content) && !added.has(content)) changes.added.push({ content, id });
  }
  return changes;
}

function roleChanges(source: Folder, exported: Export): SettingChange[] {
  const { specials, added } = loadsOf(source).main;
  const described = (content: string | undefined) => (content === undefined ? null : quote(content));
  const roles = COMPARED_ROLES.flatMap((name): SettingChange[] => {
    const content = specials.roles.get(name)?.content;
    const id = exported.roleIds.get(name);
    // llama.cpp does without the other two.
    if (content === undefined || id === added.idOf(content) || (id === undefined && name !== 'eos' && name !== 'bos'))
      return [];
    return [{ area: 'roles', name, old: quote(content), new: described(exported.contentOf(id ?? -1)) }];
  });
  const end = loneGguf(source) ? undefined : unheededEnd(source, exported);
  return [
    ...roles,
    ...(end === undefined
      ? []
      : [{ area: 'stop', name: quote(end), old: 'ends a reply', new: 'does not stop llama.cpp' } as const]),
  ];
}

/** Between two files. Against a folder, what counts is what its template prints. */
function wrappingChanges(source: Folder, exported: Export): SettingChange[] {
  const tokenizer = tokenizerIn(source);
  const old = tokenizer && exportInFile(tokenizer);
  return (
    old
      ? ([
          ['add_bos_token', old.addsBos, exported.addsBos],
          ['add_eos_token', old.addsEos, exported.addsEos],
        ] as const)
      : []
  )
    .filter(([, was, is]) => was !== is)
    .map(([name, was, is]) => ({ area: 'pipeline', name, old: String(was), new: String(is) }));
}

function mergeChangesIn(source: Folder, tokenizer: GgufTokenizer): SettingChange[] {
  const merges = loadsOf(source).main.merges?.merges;
  // The converter spells a space inside a part as Ġ.
  const lineOf = (entry: number) =>
    merges
      ?.partsOf(entry)
      .slice(0, 2)
      .map((part) => part.replaceAll(' ', 'Ġ'))
      .join(' ');
  const is = tokenizer.merges();
  const was =
    is &&
    (tokenizerIn(source)?.merges() ??
      (merges && Array.from({ length: merges.entries.count }, (_, entry) => lineOf(entry)).filter(Boolean)));
  if (!was || !is || (was.length === is.length && was.every((line, index) => line === is[index]))) return [];
  return [
    {
      area: 'merges',
      name: 'merges',
      old: count(was.length, 'merge'),
      new: `${count(is.length, 'merge')}${was.length === is.length ? ', not the same' : ''}`,
    },
  ];
}

function scoreChangesIn(source: Folder, { scoreAt, typeAt, vocabulary }: GgufTokenizer): SettingChange[] {
  const pieces = piecesIn(source)?.trainer?.scores;
  const scoreOf = tokenizerIn(source)?.scoreAt ?? (pieces && ((id: number) => pieces[id]));
  if (!scoreAt || !scoreOf) return [];
  const size = Math.min(vocabulary.entries.count, pieces?.length ?? loadsOf(source).main.added.rows);
  const ids = Array.from({ length: size }, (_, id) => id).filter(
    (id) => typeAt(id) === PIECE_TYPE.normal && scoreAt(id) !== scoreOf(id),
  );
  const [id] = ids;
  if (id === undefined) return [];
  const name = `the score of ${quote(vocabulary.contentAt(id))}${ids.length > 1 ? `, and ${grouped(ids.length - 1)} more` : ''}`;
  return [{ area: 'pipeline', name, old: String(scoreOf(id)), new: String(scoreAt(id)) }];
}

function judgeExport(
  source: Folder,
  exported: Export,
  tokens: TokenChanges,
  settings: SettingChange[],
): Pick<Comparison, 'verdict' | 'headline' | 'reason'> {
  const name = nameExport(exported);
  const again = loneGguf(source)
    ? 'Compare each with the folder that it was made from.'
    : `${source.commands.seeExportFindings} and do what it says. If it finds nothing, the file is stale: export again.`;
  const wrong = departuresOf(source, exported).filter(({ content }) => !isFree(source, content));
  if (wrong[0]) {
    const reason = `${name} does not have ${quote(wrong[0].content)} at ID ${wrong[0].id}.${likewise(wrong.length - 1, 'token')} ${again}`;
    return { verdict: 'incompatible', headline: 'The export has other tokens.', reason };
  }
  const [change] = loneGguf(source) ? [] : retokenizationsOf(source, exported);
  if (change || settings.some(({ area }) => area === 'merges' || area === 'pipeline')) {
    const reason = `${name} ${change ? describeRetokenization(change) : 'has other merges or scores, or puts other tokens around a prompt.'} ${again}`;
    return { verdict: 'retokenized', headline: 'The export gives text other IDs.', reason };
  }
  if (settings.length === 0 && areNone(tokens))
    return {
      verdict: 'same',
      headline: VERDICTS.same,
      reason: `${name} has the same tokens, roles, template, merges and scores.`,
    };
  const roles = settings.filter(({ area }) => area === 'roles');
  const advice =
    settings.length === 0
      ? 'It differs only in tokens that are not in use, so there is nothing to mend.'
      : roles.length < settings.length || loneGguf(source)
        ? again
        : `Make sure that ${FILE.modelConfig} has the folder's ID as ${list(roles.map(({ name: role }) => `${role}_token_id`))}, and export again.`;
  const reason = [
    `No token in use moved in ${name}.`,
    templateCaution(settings.filter(({ area }) => area === 'template')),
    advice,
  ];
  return { verdict: 'as-is', headline: 'The export differs.', reason: reason.filter(Boolean).join(' ') };
}

function reversed({ added, removed, renamed, moved, settings, ...rest }: Comparison): Comparison {
  const turned = <T extends { old: unknown; new: unknown }>(change: T): T => ({
    ...change,
    old: change.new,
    new: change.old,
  });
  return {
    ...rest,
    added: removed,
    removed: added,
    renamed: renamed.map(turned),
    moved: moved.map(turned),
    settings: settings.map(turned),
  };
}

/** At least one side is a GGUF file. */
export function compareExport(old: Folder, now: Folder): Comparison {
  const [source, packed] = loneGguf(now) ? [old, now] : [now, old];
  const tokenizer = tokenizerIn(packed);
  if (!tokenizer) throw new Refusal(`${packed.firstName} holds no tokenizer. Of a split model, take the first part.`);
  if (!loadsOf(source).main.known)
    throw new Refusal(
      `We cannot tell which IDs the folder has, so it cannot be compared with an export. ${source.commands.seeFindings} to see why.`,
    );
  const exported = exportInFile(tokenizer);
  const tokens = tokenChangesIn(source, packed, exported);
  const settings = [
    ...roleChanges(source, exported),
    ...wrappingChanges(source, exported),
    ...mergeChangesIn(source, tokenizer),
    ...scoreChangesIn(source, tokenizer),
  ];
  const templates = changedTemplate(source, exported) ? templateSettings(old, now) : [];
  const comparison = { ...judgeExport(source, exported, tokens, [...settings, ...templates]), ...tokens, settings };
  const directed = packed === now ? comparison : reversed(comparison);
  return { ...directed, settings: [...directed.settings, ...templates] };
}
