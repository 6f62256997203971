import { familiesOf } from '../analysis/placeholders/families';
import { splitAnyNumber } from '../analysis/placeholders/placeholder-names';
import { rolesOf } from '../analysis/tokens/catalog';
import { nameMentions } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import { slotsByContent } from '../folder/slots';
import { type Flags, FLAGS, type Mention, withDefaults } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { memberOf } from '../syntax/json/nodes';
import { setMembers } from '../syntax/json/splices';
import { hasItems, type NonEmpty } from '../text/collections';
import { type Edit, inFile } from '../text/span';
import { count, list, quote } from '../text/wording';
import { flagCaveats } from './caveats';
import { removeMentions } from './entries';
import { type Action, type Plan, Refusal } from './plan';
import { requireToken } from './rename';

/** Sets flags in every copy. */
export const flagEdits = (folder: Folder, content: string, flags: Partial<Flags>): Edit[] =>
  nameMentions(folder, content).flatMap((mention) => mentionFlagEdits(folder, mention, flags));

/** A flag that an entry leaves to its default is written only if the default would be wrong. */
export function mentionFlagEdits(folder: Folder, mention: Mention, flags: Partial<Flags>): Edit[] {
  const { file, kind, object, flags: written } = mention;
  if (!object) return [];
  const wanted = { ...withDefaults(written), ...flags };
  // Being a role or listed is what makes those copies special.
  const special = kind === 'declaration' || memberOf(object, 'special') ? wanted.special : written?.special;
  const fallback = withDefaults({
    special: kind !== 'declaration' && file === folder.nameOf('specialTokensMap') ? true : special,
  });
  const needed = FLAGS.filter((flag) => {
    if (memberOf(object, flag)) return written?.[flag] !== wanted[flag];
    if (flag === 'special') return kind === 'declaration' && wanted.special;
    return (flag in flags || kind === 'declaration') && fallback[flag] !== wanted[flag];
  });
  const values = needed.map((flag): [string, boolean] => [flag, wanted[flag]]);
  return inFile(file, setMembers(folder.textOf(file), object, values));
}

export const listMentions = (folder: Folder, contents: readonly string[]) =>
  contents.flatMap((content) => nameMentions(folder, content).filter(({ kind }) => kind === 'list'));

/** Keeps the edits that do not fall inside entries that are being removed. */
export const outsideOf =
  (removed: Mention[]) =>
  (edit: Edit): boolean =>
    !removed.some(({ file, entry }) => file === edit.file && entry.start <= edit.start && edit.end <= entry.end);

export function setFlags(folder: Folder, contents: NonEmpty<string>, flags: Partial<Flags>): Plan {
  for (const content of contents) {
    requireToken(folder, content);
    if (!nameMentions(folder, content).some(({ object }) => object)) {
      throw new Refusal(
        `${quote(content)} has no entry that holds flags: those are in tokenizer.json's added_tokens and in added_tokens_decoder.`,
      );
    }
    const [role] = rolesOf(loadsOf(folder).main, content);
    if (flags.special === false && role)
      throw new Refusal(`${quote(content)} is the ${role} token, and a role is always special.`);
  }
  // A list would make them special again.
  const unlisted = flags.special === false ? listMentions(folder, contents) : [];
  const edits = contents.flatMap((content) => flagEdits(folder, content, flags)).filter(outsideOf(unlisted));
  const settings = list(
    Object.entries(flags).map(([flag, value]) => `${flag}=${value}`),
    5,
  );
  return {
    edits: [...edits, ...removeMentions(folder, unlisted)],
    review: (after) => flagCaveats(after, contents[0], flags),
    notes: [`Set ${settings} on ${contents.length > 1 ? count(contents.length, 'token') : quote(contents[0])}.`],
  };
}

/** The tokens that a name or a pattern such as `<|reserved_{n}|>` stands for; with `wholeFamily`, a name stands for its family. */
export function tokensNamed(folder: Folder, name: string, wholeFamily: boolean): NonEmpty<string> {
  const declared = [...slotsByContent(folder).keys()];
  const family = familiesOf(folder).find(
    ({ pattern, members }) => pattern === name || (wholeFamily && members.some(({ content }) => content === name)),
  );

  const pattern = wholeFamily ? splitAnyNumber(name)?.pattern : name;
  const members = family
    ? [...new Set(family.members.map(({ content }) => content))]
    : declared.filter((content) => pattern !== undefined && splitAnyNumber(content)?.pattern === pattern);
  return hasItems(members) ? members : [name];
}

export const flagAction = (folder: Folder, contents: NonEmpty<string>, flag: keyof Flags, value: boolean): Action => ({
  title: `Set ${flag} to ${value} on ${contents.length > 1 ? count(contents.length, 'token') : quote(contents[0])}`,
  plan: () => setFlags(folder, contents, { [flag]: value }),
});
