import type { Folder } from '../folder/folder';
import { FILE } from '../formats/file-kinds';
import { nameMention } from '../formats/mention';
import { stepsOf } from '../formats/pipeline/sections';
import { get, itemsOf, type JsonNode, memberOf, plain, stringOf } from '../syntax/json/nodes';
import { replaceValue, setMembers } from '../syntax/json/splices';
import { type Edit, inFile } from '../text/span';
import { setSettings } from './settings';
import { respell } from './spelling';

export type Side = 'before' | 'after';

const processorsOf = (folder: Folder): JsonNode[] => stepsOf(folder.facts('tokenizer')?.root, 'post_processor');

/** Makes the post-processor add another token on one side of a text. */
export function retargetPostProcessor(
  folder: Folder,
  side: Side,
  old: string,
  token: { content: string; id: number },
): Edit[] {
  const source = folder.ofKind('tokenizer');
  const pipeline = source?.facts.pipeline;
  const adds = (where: Side) => pipeline?.[where].some(({ content }) => content === old);
  if (!source || !adds(side) || old === token.content) return [];
  const { name: file, text } = source;
  const rename = (node: JsonNode | undefined) =>
    node?.type === 'string' && node.value === old
      ? [respell(text, nameMention(file, 'post-processor', 'post_processor', node), token.content)]
      : [];
  const renumber = (node: JsonNode | undefined) => (node ? inFile(file, [replaceValue(node, String(token.id))]) : []);
  // A token that stands on both sides changes only where it is on this one.
  const staysInUse = adds(side === 'before' ? 'after' : 'before');

  return processorsOf(folder).flatMap((step) => {
    const [name, id] = itemsOf(get(step, side === 'before' ? 'cls' : 'sep'));
    if (stringOf(name) === old) return [...rename(name), ...renumber(id)];
    const entries = get(step, 'special_tokens');
    const entry = memberOf(entries, old);
    if (entries?.type !== 'object' || !entry) return [];
    const pieces = ['single', 'pair'].flatMap((template) =>
      itemsOf(get(step, template)).flatMap((piece, index, all) => {
        const follows = get(all[index - 1], 'Sequence') !== undefined;
        return staysInUse && follows !== (side === 'after') ? [] : rename(get(get(piece, 'SpecialToken'), 'id'));
      }),
    );
    if (memberOf(entries, token.content)) return pieces;
    if (staysInUse) return [...pieces, ...declareInPostProcessor(folder, token)];
    const tokens = itemsOf(get(entry.value, 'tokens'));
    const ids = itemsOf(get(entry.value, 'ids'));
    return [...pieces, ...[entry.key, get(entry.value, 'id'), tokens[0]].flatMap(rename), ...renumber(ids[0])];
  });
}

export function declareInPostProcessor(folder: Folder, { content, id }: { content: string; id: number }): Edit[] {
  const source = folder.ofKind('tokenizer');
  const entries = processorsOf(folder)
    .map((step) => get(step, 'special_tokens'))
    .find(Boolean);
  return source && entries?.type === 'object'
    ? inFile(source.name, setMembers(source.text, entries, [[content, { id: content, ids: [id], tokens: [content] }]]))
    : [];
}

/** For a post-processor that adds nothing yet. A byte-level step, which only trims offsets, is kept. */
export function addBosToPostProcessor(folder: Folder, { content, id }: { content: string; id: number }): Edit[] {
  const turn = (sequence: string, type_id: number) => [
    { SpecialToken: { id: content, type_id } },
    { Sequence: { id: sequence, type_id } },
  ];
  const template = {
    type: 'TemplateProcessing',
    single: turn('A', 0),
    pair: [...turn('A', 0), ...turn('B', 1)],
    special_tokens: { [content]: { id: content, ids: [id], tokens: [content] } },
  };
  const kept = processorsOf(folder)
    .filter((step) => stringOf(get(step, 'type')) === 'ByteLevel')
    .map(plain);
  const processor = kept.length ? { type: 'Sequence', processors: [...kept, template] } : template;
  return setSettings(folder, folder.nameOf('tokenizer') ?? FILE.tokenizer, [['post_processor', processor]]);
}
