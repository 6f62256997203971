// What the tokenizers library refuses in the steps of tokenizer.json. It has the last word; our table says where and why.
import type { Folder } from '../../folder/folder';
import type { ProbeKinds } from '../../folder/probes';
import { stepsOf } from '../../formats/pipeline/sections';
import { suspectsIn } from '../../formats/pipeline/suspects';
import type { ValueProblem } from '../../formats/problems';
import { headOf, valueProblem } from '../../formats/reading';
import type { TextFile } from '../../formats/text-file';
import { loadsOf } from '../../loaders/loads';
import { hasBrokenMerge } from '../../loaders/reading-files';
import { get, integerOf, isSet, type JsonNode, membersOf, stringOf } from '../../syntax/json/nodes';
import { entryOf } from '../../text/collections';
import { overlaps } from '../../text/span';
import { quote } from '../../text/wording';

const TRIED = ['truncation', 'padding', 'normalizer', 'pre_tokenizer', 'post_processor', 'decoder', 'model'];
const ANY_MODEL = '{"type": "Unigram", "unk_id": 0, "vocab": [["?", 0], ["a", 0], ["b", 0]]}';
/** A model up to this size is tried as it is. A larger one gives way to a few entries. */
const LARGEST_TRIED_BYTES = 20_000;

function modelToTry({ text, facts }: TextFile, model: JsonNode): string {
  if (model.end - model.start <= LARGEST_TRIED_BYTES) return text.slice(model);
  const entries = [...new Set([stringOf(get(model, 'unk_token')) ?? '?', 'a', 'b'])];
  const standIns: Record<string, unknown> = {
    vocab:
      facts.vocabulary?.format === 'unigram'
        ? entries.map((entry) => [entry, 0])
        : Object.fromEntries(entries.map((entry, id) => [entry, id])),
    merges: [],
    ...(integerOf(get(model, 'unk_id')) !== undefined && { unk_id: 0 }),
  };
  const members = membersOf(model).map((member) => {
    const standIn = entryOf(standIns, member.key.value);
    return standIn === undefined ? text.slice(member) : `"${member.key.value}": ${JSON.stringify(standIn)}`;
  });
  return `{${members.join()}}`;
}

interface Section {
  section: string;
  node: JsonNode;
  json: string;
}

/** The sections that no other rule finds fault with. */
function sectionsToTry(folder: Folder, file: TextFile): Section[] {
  const { root, pipeline, syntaxProblems, valueProblems, vocabulary } = file.facts;
  const load = loadsOf(folder).library;
  if (!load || !pipeline || !file.facts.whole) return [];
  const model = get(root, 'model');
  const hasOwnFault = (node: JsonNode) =>
    [...syntaxProblems, ...valueProblems].some((problem) => overlaps(problem, node));
  const isLeftOut = (section: string) =>
    section === 'model'
      ? !vocabulary || hasBrokenMerge(load.merges, load.parsers)
      : section === 'post_processor' && pipeline.undeclared.length > 0;
  return TRIED.flatMap((section) => {
    const node = get(root, section);
    return isSet(node) && !hasOwnFault(node) && !isLeftOut(section)
      ? [{ section, node, json: node === model ? modelToTry(file, node) : file.text.slice(node) }]
      : [];
  });
}

function tryOut(folder: Folder, sections: Omit<Section, 'node'>[]): ProbeKinds['trial']['answer'] | undefined {
  const members = [
    ...new Map([['model', ANY_MODEL], ...sections.map(({ section, json }) => [section, json] as const)]),
  ].map(([section, json]) => `"${section}": ${json}`);
  return folder.probe('trial', { json: `{${members.join()}}`, texts: ['ab a'], alsoPair: true });
}

/** It probes. */
export function refusedValues(folder: Folder): ValueProblem[] {
  const failureOf = (answer: ReturnType<typeof tryOut>) =>
    // A missing unknown token is `missing-unk`'s to report.
    answer && 'error' in answer && answer.when !== 'starting' && !/unk token|\[UNK\]/i.test(answer.error)
      ? answer
      : undefined;
  const file = folder.ofKind('tokenizer');
  if (!file?.facts.whole || !file.facts.pipeline) return [];
  const sections = sectionsToTry(folder, file);
  if (!failureOf(tryOut(folder, sections))) return [];
  const { text, facts, name } = file;
  return sections.flatMap(({ section, node, json }) => {
    const failure = failureOf(tryOut(folder, [{ section, json }]));
    if (!failure) return [];
    const late = failure.when === 'encoding';

    const suspects = late ? [] : suspectsIn({ file: name, text, facts }, section, node);
    if (suspects.length) return suspects;

    const fails = (candidate: JsonNode) => failureOf(tryOut(folder, [{ section, json: text.slice(candidate) }]));
    const culprit = (section !== 'model' && stepsOf(facts.root, section).find(fails)) || node;
    const regex = late ? undefined : get(get(culprit, 'pattern'), 'Regex');
    const reason = failure.error.replace(/ at line \d+ column \d+$/, '');
    const details = regex
      ? { problem: 'This regular expression does not compile', remedy: "Mend it; the syntax is Oniguruma's." }
      : {
          problem: `This ${section} fails with ${quote(reason)}`,
          remedy: 'Compare it with the file that it came from.',
        };
    return valueProblem(name, regex ?? get(culprit, 'type') ?? headOf(culprit), {
      ...details,
      late,
      raisesIn: late ? ['rust'] : ['rust-outline'],
    });
  });
}
