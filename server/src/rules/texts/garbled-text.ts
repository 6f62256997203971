import { vocabularyOf } from '../../analysis/tokens/ids';
import { placeOf } from '../../analysis/tokens/mentions';
import { removeFrom } from '../../edits/settings';
import type { TargetName } from '../../folder/configuration';
import type { Folder } from '../../folder/folder';
import { slotsOf } from '../../folder/slots';
import { stepsOf, stepType } from '../../formats/pipeline/sections';
import { headOf } from '../../formats/reading';
import { loadsOf } from '../../loaders/loads';
import { type Recipe, stepsIn } from '../../loaders/recipe';
import { nameTargets } from '../../loaders/targets';
import { booleanOf, cursorAt, get, type JsonArray, memberOf, plain } from '../../syntax/json/nodes';
import { setMembers } from '../../syntax/json/splices';
import { decodeByteLevel } from '../../text/byte-level';
import { groupBy } from '../../text/collections';
import { inFile, place } from '../../text/span';
import { isDelimited } from '../../text/token-shape';
import { likewise, quote } from '../../text/wording';
import { type Draft, type Rule, severityFor } from '../rule';
import { alsoAt, sharingFinding } from '../support/reporting';

const DROPS_SPACE = ['Whitespace', 'WhitespaceSplit', 'BertPreTokenizer'];
const DECODER = { type: 'ByteLevel', add_prefix_space: true, trim_offsets: true, use_regex: true };

export const garbledText: Rule = {
  name: 'garbled-text',
  severity: 'warning',
  when: 'A pipeline that should give every text back does not: an added word decodes to U+FFFD, white space is dropped before the byte step, or the decoder is missing. For a special marker, which is mostly left out of decoded text, it is info.',
  quiet: "It loses text by design, as WordPiece and CLIP do; the change is a normalizer's own work.",
  fixes: 'Add the decoder; remove the step that drops white space.',
  check(folder) {
    const loads = loadsOf(folder).recipes.filter(
      ({ recipe: { model } }) => model.type === 'BPE' && !model.end_of_word_suffix && !model.continuing_subword_prefix,
    );
    const harmedBy = (isHarmed: (recipe: Recipe) => boolean) =>
      loads.filter(({ recipe }) => isHarmed(recipe)).map(({ target }) => target);
    const faults: [TargetName[], (folder: Folder, loaders: string) => Draft[]][] = [
      [harmedBy(lacksDecoder), missingDecoder],
      [harmedBy(dropsSpace), droppedSpace],
      [harmedBy((recipe) => has(recipe, 'decoder', 'ByteLevel')), garbledWords],
    ];
    return faults.flatMap(([harmed, drafts]) =>
      harmed.length
        ? drafts(folder, nameTargets(harmed)).map((draft) => ({
            ...draft,
            severity: draft.severity ?? severityFor(folder, harmed, 'warning'),
          }))
        : [],
    );
  },
};

const has = (recipe: Recipe, section: keyof Recipe['steps'], ...types: string[]): boolean =>
  stepsIn(recipe, section).some(({ type }) => types.includes(type as string));

const lacksDecoder = (recipe: Recipe): boolean =>
  has(recipe, 'pre_tokenizer', 'ByteLevel')
    ? !has(recipe, 'decoder', 'ByteLevel')
    : has(recipe, 'pre_tokenizer', 'Metaspace') && stepsIn(recipe, 'decoder').length === 0;

function dropsSpace(recipe: Recipe): boolean {
  const types = stepsIn(recipe, 'pre_tokenizer').map(({ type }) => type as string);
  return types.slice(0, Math.max(0, types.indexOf('ByteLevel'))).some((type) => DROPS_SPACE.includes(type));
}

function missingDecoder(folder: Folder, loaders: string): Draft[] {
  const file = folder.ofKind('tokenizer');
  const root = file?.facts.root;
  if (!file || root?.type !== 'object') return [];
  const { name, text } = file;
  const byteLevel = file.facts.pipeline?.byteLevel;
  const decoder = byteLevel
    ? DECODER
    : plain(stepsOf(root, 'pre_tokenizer').find((node) => stepType(node) === 'Metaspace'));
  const title = `Write the ${byteLevel ? 'ByteLevel' : 'Metaspace'} decoder`;
  return [
    {
      at: place(name, memberOf(root, 'decoder')?.key ?? headOf(root)),
      message: `No decoder undoes the pre-tokenizer, so in ${loaders} "a b" decodes as "a ${byteLevel ? 'Ġ' : '▁'}b". ${title}.`,
      fixes: [{ title, plan: () => ({ edits: inFile(name, setMembers(text, root, [['decoder', decoder]])) }) }],
    },
  ];
}

function droppedSpace(folder: Folder, loaders: string): Draft[] {
  const file = folder.ofKind('tokenizer');
  const node = stepsOf(file?.facts.root, 'pre_tokenizer').find((other) => DROPS_SPACE.includes(stepType(other) ?? ''));
  if (!file || !node) return [];
  const { name, facts } = file;
  const byteStep = stepsOf(facts.root, 'pre_tokenizer').find((other) => stepType(other) === 'ByteLevel');
  const loss = booleanOf(get(byteStep, 'add_prefix_space'))
    ? 'every newline and tab comes back as a space'
    : '"Hello world" comes back as "Helloworld"';
  const { parent } = cursorAt(facts.root, node.start);
  return [
    {
      at: place(name, get(node, 'type') ?? node),
      message: `${stepType(node)} drops white space before the byte step sees it, so in ${loaders} ${loss}. Remove this step, unless the model was trained so.`,
      fixes: [{ title: 'Remove this step', plan: () => ({ edits: removeFrom(name, parent as JsonArray, [node]) }) }],
    },
  ];
}

/** The decoder takes the characters of an added token for bytes, if it knows them all. */
function garbledWords(folder: Folder, loaders: string): Draft[] {
  const garbled = slotsOf(folder).filter(
    ({ content }) =>
      /[\u00a1-\u0143]/.test(content) &&
      decodeByteLevel(content)?.includes('\\x') &&
      vocabularyOf(folder)?.idOf(content) === undefined,
  );
  const isMarker = (content: string) =>
    isDelimited(content) && loadsOf(folder).shown.added.tokens.get(content)?.flags.special;
  const groups = [...groupBy(garbled, ({ content }) => isMarker(content)).values()].flatMap((same) =>
    sharingFinding(folder, same),
  );
  return groups.map(([{ content, declarations }, ...others]) => ({
    at: placeOf(declarations[0]),
    token: content,
    severity: isMarker(content) ? 'info' : undefined,
    message: `${quote(content)} is an added token, and the byte-level decoder takes its letters for bytes, so in ${loaders} it decodes with U+FFFD in it.${likewise(others.length, 'token')} Remove it, or give it a name in ASCII.`,
    related: alsoAt(placeOf(declarations[0]), declarations.map(placeOf)),
  }));
}
