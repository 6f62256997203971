// Values that the tokenizer takes, and that make the model raise.
import { bestId } from '../../analysis/tokens/ids';
import { idPlaceOf } from '../../analysis/tokens/mentions';
import { formMended } from '../../edits/plan';
import type { Folder } from '../../folder/folder';
import { vocabSize } from '../../folder/generation';
import { FATAL_TO_MODEL, textSections } from '../../formats/kinds/model-config';
import { hasId, type IdMention } from '../../formats/mention';
import type { ValueProblem } from '../../formats/problems';
import { headOf, meantInteger } from '../../formats/reading';
import { loadsOf } from '../../loaders/loads';
import { architectureOf } from '../../loaders/models/architectures';
import { get, integerOf, itemsOf, type JsonObject, stringOf } from '../../syntax/json/nodes';
import { place, replace } from '../../text/span';
import { quote } from '../../text/wording';
import type { Draft } from '../rule';
import { consequence } from './reporting';

function generationIds(folder: Folder): Draft[] {
  const file = folder.ofKind('generationConfig');
  if (!file?.facts.whole) return [];
  const { name, facts } = file;
  return ['pad', 'eos', 'bos'].flatMap((role): Draft[] => {
    const key = `${role}_token_id`;
    const node = get(facts.root, `${role}_token_id`);
    const [first, ...more] = itemsOf(node);
    const wrong =
      role === 'pad' && node?.type === 'array'
        ? node
        : [node, ...itemsOf(node)].find((item) => item?.type === 'string' || item?.type === 'object');
    if (!wrong) return [];
    const text = stringOf(wrong);
    const id =
      text === undefined ? (more.length ? undefined : integerOf(first)) : (meantInteger(wrong) ?? bestId(folder, text));
    const fix = {
      title: `Write ${id}`,
      safe: true,
      plan: () => formMended([replace(place(name, wrong), String(id))]),
    };
    return [
      {
        at: place(name, headOf(wrong)),
        message: `${key} ${text === undefined ? `is ${wrong.type === 'array' ? 'a list' : 'an object'}` : `holds the string ${quote(text)}`}, so ${role === 'pad' ? 'loading the model' : 'generate()'} raises. Write ${id ?? 'an ID'}.`,
        fixes: id === undefined ? [] : [fix],
      },
    ];
  });
}

/** The pad ID of config.json, if the embedding has no such row and is built with it. */
export function padPastRows(folder: Folder): IdMention | undefined {
  const architecture = architectureOf(folder);
  const rows = vocabSize(folder);
  const section = configSections(folder).findLast((node) => get(node, 'vocab_size'));
  const pad = folder
    .facts('modelConfig')
    ?.mentions.filter(hasId)
    .find(({ idAt }) => idAt === get(section, 'pad_token_id'));
  return architecture?.padsEmbedding && rows && pad && pad.id >= rows.size + (architecture.extraRows ?? 0)
    ? pad
    : undefined;
}

const configSections = (folder: Folder): JsonObject[] => textSections(folder.facts('modelConfig')?.root);

function padDrafts(folder: Folder): Draft[] {
  const pad = padPastRows(folder);
  const size = vocabSize(folder)?.size;
  if (!pad || size === undefined) return [];
  const token = loadsOf(folder).main.specials.roles.get('pad')?.content;
  const id = token === undefined ? undefined : bestId(folder, token);
  const fixes =
    token !== undefined && id !== undefined && id < size
      ? [
          {
            title: `Write ${id}, the ID of ${quote(token)}`,
            plan: () => ({ edits: [replace(idPlaceOf(pad), String(id))] }),
          },
        ]
      : [];
  const message = `pad_token_id is ${pad.id}, but the embedding has ${size} rows, so loading the model raises. ${fixes[0]?.title ?? 'Write an ID that has a row, or resize the embedding'}.`;
  return [{ at: idPlaceOf(pad), message, fixes }];
}

/** A config that is no object, or whose kind of model cannot be told. */
const unreadableConfigs = (folder: Folder): Draft[] =>
  (['modelConfig', 'generationConfig', 'adapterConfig', 'processorConfig', 'preprocessorConfig'] as const).flatMap(
    (kind) => {
      const file = folder.ofKind(kind);
      if (!file) return [];
      const { root, valueProblems } = file.facts;
      const isReported = (problem: ValueProblem) =>
        loadsOf(folder).all.some(({ failures }) => failures.includes(problem));
      const effect = kind === 'generationConfig' ? 'loading the model fails' : consequence(folder, file);
      return valueProblems
        .filter((problem) => (root?.type !== 'object' || problem.group === FATAL_TO_MODEL) && !isReported(problem))
        .map((problem) => ({
          at: place(file.name, problem),
          message: `${problem.problem}, so ${effect}. ${problem.remedy}`,
        }));
    },
  );

export const modelValueDrafts = (folder: Folder): Draft[] => [
  ...unreadableConfigs(folder),
  ...generationIds(folder),
  ...padDrafts(folder),
];
