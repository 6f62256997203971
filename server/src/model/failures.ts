import { ADDITIONAL_LIST, EXTRA_LIST, type Defect, type Reader, type SpecialSetting } from '../formats/facts';
import type { MergeCheck, Merges } from '../formats/merges';
import { defect } from '../formats/reading';
import type { SourceFile } from '../formats/source-file';
import { inside, memberOf, membersOf, stringOf, type JsonObject } from '../json/nodes';
import { removeEntries } from '../json/splices';
import { memoize } from '../text/collections';
import { markLength } from '../text/utf8';
import { quote } from '../text/wording';
import { VERSIONS } from './class-choice';
import type { Folder } from './folder';
import type { Load } from './load';
import { hasDecoder } from './special-choice';
import { addsRole } from './wrapping';

/** Whether the Rust library reads all of tokenizer.json, and not only its outline. */
export function readsAllInRust(folder: Folder, load: Load): boolean {
  const tokenizer = folder.ofKind('tokenizer');
  if (!tokenizer || load.vocabularyFiles[0] !== tokenizer.name) return false;
  return load.choice.kind === 'keeps' || (tokenizer.facts.pipeline?.modelType ?? 'Unigram') === 'Unigram';
}

function readersOf(folder: Folder, load: Load): Reader[] {
  const readers: Reader[] = load.target === 'tokenizers' ? [] : [load.target];
  if (load.vocabularyFiles.length) readers.push('rust-outline');
  if (readsAllInRust(folder, load)) readers.push('rust');
  if (load.target !== 'tokenizers' && !hasDecoder(folder) && folder.nameOf('tokenizer')) readers.push('python-entries');
  return readers;
}

/** The values that make this loader raise. */
export function defectsOf(folder: Folder, load: Load): Defect[] {
  const readers = readersOf(folder, load);
  const modelType = stringOf(folder.setting('modelConfig', 'model_type')) ?? '';
  // Only some config classes check their fields.
  const checked = load.files.filter(
    (name) => name !== folder.nameOf('modelConfig') || VERSIONS.v5.typesThatCheckIds.includes(modelType),
  );
  return [
    ...checked.flatMap((name) => folder.file(name)!.facts.defects),
    ...load.specials.used.flatMap(({ defects }) => defects),
    ...(load.choice.defect ? [load.choice.defect] : []),
    ...(load.choice.kind === 'unmodelled' ? [] : settingDefects(folder)),
    ...(load.target === 'v4' ? load.specials.used.flatMap((setting) => extrasInV4(folder, setting)) : []),
    ...unsetWrapping(folder, load),
  ].filter(({ raisesIn }) => raisesIn.some((reader) => readers.includes(reader)));
}

const settingDefects = memoize((folder: Folder): Defect[] => {
  const config = folder.ofKind('tokenizerConfig');
  const root = config?.facts.root as JsonObject;
  return membersOf(root).flatMap((member) => {
    const key = member.key.value;
    const repair = {
      title: `Remove ${quote(key)}`,
      safe: true,
      splices: () => removeEntries(root, (entry) => entry === member),
    };
    const details = { remedy: 'Remove it.', repair };
    const raisesIn = (['v4', 'v5'] as const).filter((version) => VERSIONS[version].methods.includes(key));
    if (raisesIn.length)
      return defect(config!.name, member.key, {
        ...details,
        problem: `${quote(key)} is the name of a tokenizer's method`,
        raisesIn,
      });
    if (key !== 'tokenizer_file' || member.value.type !== 'string' || !folder.nameOf('tokenizer')) return [];
    const problem = '"tokenizer_file" is a path that is looked for from the working directory, not from this folder';
    return /^([/\\]|\w:)/.test(member.value.value)
      ? []
      : defect(config!.name, member.key, { ...details, problem, raisesIn: ['v4'], skew: true });
  });
});

function extrasInV4(folder: Folder, { key, file, shape, member }: SpecialSetting): Defect[] {
  const inMap = file === folder.nameOf('specialTokensMap');
  if (key !== EXTRA_LIST || shape === 'other' || (shape === 'named' && !inMap)) return [];
  const root = folder.file(file)!.facts.root as JsonObject;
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
  return [defect(file, member.key, { problem, remedy, raisesIn: ['v4'], skew: true, repair })];
}

/** A class that builds its post-processor from add_bos_token needs the token that it is to add. */
function unsetWrapping(folder: Folder, { choice, specials }: Load): Defect[] {
  if (choice.wraps !== 'bos' && choice.wraps !== 'settings') return [];
  return ['bos', 'eos'].flatMap((role) => {
    const unset = specials.used.find(({ key, shape }) => key === `${role}_token` && shape === 'null');
    if (!unset || !addsRole(folder, choice, role)) return [];
    const details = {
      problem: `${unset.key} is null, but the class is to add it to every text`,
      remedy: `Write "add_${role}_token": false.`,
    };
    return defect(unset.file, unset.member, { ...details, raisesIn: ['v4'] });
  });
}

export const hasMark = (file: SourceFile): boolean => Boolean(file.disk.hiddenMark) || markLength(file.text.bytes) > 0;

/** The merges that a loader reads, checked against its vocabulary. */
export function mergesOf(folder: Folder, load: Load): { merges: Merges; check: MergeCheck } | undefined {
  const files = load.vocabularyFiles.map((name) => folder.file(name)!);
  const merges = files.at(-1)?.facts.merges;
  if (!merges || !load.vocabulary || load.vocabulary.malformed.length || !files.every(({ facts }) => facts.whole))
    return undefined;
  if (load.choice.kind === 'rebuilds' && load.choice.model !== 'BPE') return undefined;
  return { merges, check: merges.check(load.vocabulary) };
}

function cannotParse(folder: Folder, load: Load, file: SourceFile): boolean {
  const { obstacle, faults } = file.facts;
  if (obstacle) return true;
  if (!file.isJson) return false;
  const inRust = file.kind === 'tokenizer' && readsAllInRust(folder, load);
  return hasMark(file) || faults.some(({ kind }) => inRust || (kind !== 'non-finite' && kind !== 'surrogate'));
}

/** Whether loading fails. It is `unknown` wherever we do not know the IDs either. */
export function verdictOf(folder: Folder, load: Load): 'loads' | 'raises' | 'unknown' {
  const files = load.files.map((name) => folder.file(name)!);
  if (files.some((file) => file.facts.obstacle?.cause === 'too-large' || file.facts.obstacle?.cause === 'unopened'))
    return 'unknown';
  if (files.some((file) => cannotParse(folder, load, file)) || defectsOf(folder, load).some(({ late }) => !late))
    return 'raises';
  const { merges, check } = mergesOf(folder, load) ?? {};
  if (
    check &&
    (check.malformed.length || check.stranded.length || (check.otherForm.length && readsAllInRust(folder, load)))
  ) {
    // Each class of version 4 reads merges.txt in its own way, and some skip lines.
    return load.target === 'v4' && merges?.file.endsWith('.txt') ? 'unknown' : 'raises';
  }
  const { known, target, choice, specials, followsArray } = load;
  // A class that builds a post-processor from its roles may or may not do without one of them.
  const lacksRole = ['bos', 'eos', 'sep', 'cls'].some((role) => choice.roles?.[role] && !specials.roles.has(role));
  const buildsOwn = choice.wraps === 'own' || (target === 'v4' && !followsArray);
  return known && (target === 'tokenizers' || choice.name) && !(lacksRole && buildsOwn) ? 'loads' : 'unknown';
}
