import type { Folder } from '../../folder/folder';
import type { SpecialSetting } from '../../formats/facts';
import { ID_LIST } from '../../formats/kinds/model-config';
import { TEMPLATE_TYPE } from '../../formats/kinds/tokenizer-config';
import { ADDITIONAL_LIST, EXTRA_LIST, type NameMention } from '../../formats/mention';
import { type Parser, PYTHON, type ValueProblem } from '../../formats/problems';
import { valueProblem, wrongType } from '../../formats/reading';
import type { TextFile } from '../../formats/text-file';
import { inside, type JsonObject, type Member, memberOf, plain } from '../../syntax/json/nodes';
import { removeEntries } from '../../syntax/json/splices';
import { memoize } from '../../text/keeping';
import { quote } from '../../text/wording';
import { tripping } from '../reading-files';
import { PARSER_OF, VERSIONS } from './class-choice';
import { probedSource } from './probed-pipelines';
import type { Tokens } from './tokens';
import { addsRole } from './wrapping';

/** The values that make one version of transformers raise, of those in the files that it opens and those of its own. */
export function failuresOf(folder: Folder, tokens: Tokens, parsers: Parser[]): ValueProblem[] {
  const { version, choice, specials, files } = tokens;
  const modelType = folder.modelType;
  // Only some config classes check their fields.
  const checked = files.filter(
    (name) => name !== folder.nameOf('modelConfig') || VERSIONS.v5.typesThatCheckIds.includes(modelType),
  );
  const problems = [
    ...checked
      .flatMap((name) => folder.factsOf(name).valueProblems)
      .filter(({ group }) => group !== ID_LIST || !VERSIONS.v5.typesThatTakeIdLists.includes(modelType))
      .filter(({ group }) => group !== TEMPLATE_TYPE || !folder.templates.some(({ isFile }) => isFile)),
    ...specials.used.flatMap(({ valueProblems }) => valueProblems),
    ...(choice.valueProblem ? [choice.valueProblem] : []),
    ...(choice.kind === 'unmodelled' ? [] : settingProblems(folder)),
    ...(version === 'v4' ? specials.used.flatMap((setting) => extrasInV4(folder, setting)) : []),
    ...unsetWrapping(folder, tokens),
    ...refusedSettings(folder, tokens),
    ...emptyUnknown(tokens),
    ...missingCharsmap(folder, tokens),
  ];
  return tripping(problems, parsers);
}

const settingProblems = memoize((folder: Folder): ValueProblem[] => {
  const config = folder.ofKind('tokenizerConfig');
  const root = config?.facts.root;
  if (!config || root?.type !== 'object') return [];
  return root.members.flatMap((member) => {
    const key = member.key.value;
    const repair = {
      title: `Remove ${quote(key)}`,
      safe: member.value.type === 'null',
      splices: () => removeEntries(root, (entry) => entry === member),
    };
    const details = { remedy: 'Remove it.', repair };
    const raisesIn = (['v4', 'v5'] as const)
      .filter((version) => VERSIONS[version].methods.includes(key))
      .map((version) => PARSER_OF[version]);
    if (raisesIn.length)
      return valueProblem(config.name, member.key, {
        ...details,
        problem: `${quote(key)} is the name of a tokenizer's method`,
        raisesIn,
      });
    if (key !== 'tokenizer_file' || member.value.type !== 'string' || !folder.nameOf('tokenizer')) return [];
    const problem = '"tokenizer_file" is a path that is looked for from the working directory, not from this folder';
    return /^([/\\]|\w:)/.test(member.value.value)
      ? []
      : valueProblem(config.name, member.key, { ...details, problem, raisesIn: ['python-4'], skew: true });
  });
});

const wrongSetting = memoize((config: TextFile, { key, value }: Member) => {
  const meant =
    value.type === 'string'
      ? { true: true, false: false }[value.value.toLowerCase()]
      : value.type === 'number'
        ? value.value !== 0
        : undefined;
  return wrongType({ file: config.name, text: config.text, facts: config.facts }, value, {
    name: key.value,
    wanted: 'true or false',
    raisesIn: PYTHON,
    meant,
  });
});

/** The class hands these on to Rust, which takes only a boolean. */
function refusedSettings(folder: Folder, tokens: Tokens): ValueProblem[] {
  const config = folder.ofKind('tokenizerConfig');
  if (!config) return [];
  return Object.entries(probedSource(folder, tokens)?.refuses ?? {}).flatMap(([key, kinds]) => {
    const member = memberOf(config.facts.root, key);
    // A class may ask only whether the value is true, so those that Python takes for false were not tried.
    const isTried = member && (member.value.type === 'null' || Boolean(plain(member.value)));
    // Where Rust refuses both null and a text, it refuses a list and an object too.
    const isStrict = kinds.includes('null') && kinds.includes('string');
    return isTried && (kinds.includes(member.value.type) || (isStrict && 'sound' in member.value))
      ? wrongSetting(config, member)
      : [];
  });
}

function missingCharsmap(folder: Folder, tokens: Tokens): ValueProblem[] {
  const [name] = tokens.vocabularyFiles;
  if (!name || !probedSource(folder, tokens)?.needsCharsmap || folder.factsOf(name).trainer?.charsmap()) return [];
  const details = {
    problem: `${name} was trained without normalization, and lacks the character map that ${tokens.choice.name} needs`,
    remedy: 'Save the tokenizer with transformers 4: both versions load the tokenizer.json that it writes.',
  };
  return [valueProblem(name, { start: 0, end: 0 }, { ...details, raisesIn: [PARSER_OF[tokens.version]], skew: true })];
}

const emptyUnknownAt = memoize(({ file, entry }: NameMention) =>
  valueProblem(file, entry, {
    problem: 'unk_token is an empty string, and looking up any token that the vocabulary lacks then never ends',
    remedy: 'Write null.',
    raisesIn: PYTHON,
    late: true,
    repair: { title: 'Write null', safe: false, splices: () => [{ start: entry.start, end: entry.end, text: 'null' }] },
  }),
);

function emptyUnknown({ specials, added, known }: Tokens): ValueProblem[] {
  const [mention] = specials.used.find(({ key }) => key === 'unk_token')?.tokens ?? [];
  return known && mention?.content === '' && !added.has('') ? [emptyUnknownAt(mention)] : [];
}

function extrasInV4(folder: Folder, { key, file, shape, member }: SpecialSetting): ValueProblem[] {
  const inMap = file === folder.nameOf('specialTokensMap');
  if (key !== EXTRA_LIST || shape === 'other' || (shape === 'named' && !inMap)) return [];
  const root = folder.factsOf(file).root as JsonObject;
  const renames = shape === 'list' && !memberOf(root, ADDITIONAL_LIST);
  const repair = renames
    ? {
        title: `Rename it to "${ADDITIONAL_LIST}"`,
        safe: false,
        splices: () => [{ ...inside(member.key), text: ADDITIONAL_LIST }],
      }
    : shape === 'null'
      ? {
          title: `Remove "${EXTRA_LIST}"`,
          safe: false,
          splices: () => removeEntries(root, (entry) => entry === member),
        }
      : undefined;
  const problem = `${EXTRA_LIST} is ${shape === 'list' ? 'a list, as transformers 5 saves it' : shape === 'null' ? 'null' : `in ${file}`}`;
  const remedy = shape === 'list' ? `Both versions read the list as "${ADDITIONAL_LIST}".` : 'Remove it here.';
  return [valueProblem(file, member.key, { problem, remedy, raisesIn: ['python-4'], skew: true, repair })];
}

/** A class that builds its post-processor from add_bos_token needs the token that it is to add. */
function unsetWrapping(folder: Folder, { choice, specials }: Tokens): ValueProblem[] {
  if (choice.wraps !== 'bos' && choice.wraps !== 'settings') return [];
  return ['bos', 'eos'].flatMap((role) => {
    const unset = specials.used.find(({ key, shape }) => key === `${role}_token` && shape === 'null');
    if (!unset || !addsRole(folder, choice, role)) return [];
    const details = {
      problem: `${unset.key} is null, but the class is to add it to every text`,
      remedy: `Write "add_${role}_token": false.`,
    };
    return valueProblem(unset.file, unset.member, { ...details, raisesIn: ['python-4'] });
  });
}
