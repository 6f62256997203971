import { Folder } from '../folder/folder';
import { configListsTokens } from '../folder/slots';
import { entriesById } from '../folder/table-index';
import { CONFIG_TABLE } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { allRoles } from '../loaders/specials';
import type { Edit } from '../text/span';
import { insertInto } from './entries';
import type { Plan } from './plan';
import { setSettings } from './settings';

/** Writes the added tokens where llama.cpp's converter looks for those of a SentencePiece model. `loaded` has them. */
export function declareForConverter(folder: Folder, loaded: Folder = folder): Edit[] {
  const tokens = loadsOf(loaded)
    .main.added.tokens.values()
    .flatMap(({ content, id, flags }) => (id === undefined ? [] : { content, id, flags }));
  const table = folder.facts('tokenizerConfig')?.table;
  if (table)
    return insertInto(
      folder,
      table,
      tokens.filter(({ id }) => !entriesById(table).has(id)),
    );
  const entries = tokens.sort((a, b) => a.id - b.id).map(({ id, content, flags }) => [id, { content, ...flags }]);
  // With this table, transformers no longer opens special_tokens_map.json.
  const roles = allRoles(loadsOf(loaded).main).flatMap(([role, { content, mention }]): [string, string][] =>
    mention?.file === folder.nameOf('specialTokensMap') && mention ? [[`${role}_token`, content]] : [],
  );
  return setSettings(folder, folder.configName, [...roles, [CONFIG_TABLE, Object.fromEntries(entries)]]);
}

/** The same plan, which also tells the converter of the tokens that it adds, if that would miss them. */
export function reachingExport(folder: Folder, plan: Plan): Plan {
  if (loadsOf(folder).conversion?.way !== 'pieces' || configListsTokens(folder) || plan.edits.length === 0) return plan;
  const after = folder.edited(plan.edits);
  const isMissed = (content: string) => !loadsOf(after).conversion?.added.tokens.has(content);
  return plan.intent?.frees?.some(isMissed)
    ? { ...plan, edits: [...plan.edits, ...declareForConverter(folder, after)] }
    : plan;
}
