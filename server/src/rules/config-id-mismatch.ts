import { sampleChat } from '../analysis/chat/sample-chat';
import { isPlaceholder } from '../analysis/placeholders/families';
import { isTouched } from '../analysis/tokens/earlier';
import { bestContent, bestId, isDefinedToken, writtenId } from '../analysis/tokens/ids';
import { idPlaceOf, placeOf } from '../analysis/tokens/mentions';
import { contestedNames, roleConflicts } from '../analysis/tokens/rival-names';
import { shiftsOf } from '../analysis/tokens/shifts';
import { rowState } from '../analysis/weights/rows';
import { addStop, mendId } from '../edits/config-ids';
import { setRole } from '../edits/roles';
import type { Folder } from '../folder/folder';
import { generatesText, holdsText, type IdSetting, idSettings, stopFile } from '../folder/generation';
import { slotsByContent, tablesAreWhole } from '../folder/slots';
import { loadsOf } from '../loaders/loads';
import { groupBy, mapAll } from '../text/collections';
import { quote } from '../text/wording';
import type { Draft, Rule } from './rule';
import { padPastRows } from './support/model-values';
import { alsoAt } from './support/reporting';
import { strayStopDrafts } from './support/stray-stops';

const EFFECTS = {
  eos: 'so generation stops on the wrong token',
  bos: 'so generation without a prompt starts from the wrong token',
  pad: 'so the model and the tokenizer pad differently',
};

const OVERRIDDEN = 'so tools that read config.json, and not generation_config.json, stop on the wrong token';

export const configIdMismatch: Rule = {
  name: 'config-id-mismatch',
  severity: 'warning',
  when: "`eos_token_id` or `bos_token_id` in a model's config names another token than the role, or a list of stops holds ordinary text or a mistyped ID. For `pad_token_id`, or a model that does not generate, it is info.",
  quiet:
    "A list holds the role's ID; the ID is the template's end of turn; the role is unset or undefined; the text is a line break or punctuation.",
  fixes:
    "Write the role's ID; give the role to the token that the ID names. None where the ID is a placeholder's and its row was trained: then the tokenizer is the wrong one.",
  check: (folder) => [
    ...(['eos', 'bos', 'pad'] as const).flatMap((role) => draftsFor(folder, role)),
    ...strayStops(folder),
  ],
};

/** A list that lacks the eos token or the end of a reply has that finding, whose fix writes over the typo. */
function strayStops(folder: Folder): Draft[] {
  const lists = idSettings(folder, 'eos_token_id').filter(({ mentions }) => mentions.length > 1);
  if (lists.length === 0 || !generatesText(folder) || !tablesAreWhole(folder) || shiftsOf(folder).length) return [];
  const eos = loadsOf(folder).main.specials.roles.get('eos')?.content;
  return lists.flatMap((setting) => {
    const drafts = strayStopDrafts(folder, setting);
    if (drafts.length === 0) return [];
    const [needed = eos] = sampleChat(folder)?.turnEnds ?? [];
    const isListed = needed === undefined || setting.mentions.some(({ id }) => id === bestId(folder, needed));
    return isListed ? drafts : [];
  });
}

function draftsFor(folder: Folder, role: keyof typeof EFFECTS): Draft[] {
  const { content, mention } = loadsOf(folder).main.specials.roles.get(role) ?? {};
  const id = content !== undefined && isDefinedToken(folder, content) ? bestId(folder, content) : undefined;
  // A class's default is certain only if the class is.
  if (content === undefined || id === undefined || (!mention && !loadsOf(folder).main.known)) return [];
  if (contestedNames(folder).has(content) || roleConflicts(folder).some(({ key }) => key === `${role}_token`))
    return [];
  const settings = idSettings(folder, `${role}_token_id`);
  const turnEnds = role === 'eos' && settings.length ? (sampleChat(folder)?.turnEnds ?? []) : [];
  // Where a written ID is not the loaded one, another rule says why.
  const own = [id, ...(slotsByContent(folder).get(content) ?? []).map((slot) => slot.id)];
  const ends = turnEnds.flatMap((end) => [bestId(folder, end), writtenId(folder, end)]);
  // A chat stops on its end of turn. But a role that was changed since, and not in the stops, is half an edit.
  const endWillDo = (file: string) => file !== stopFile(folder) || !mention || !isTouched(folder, mention);
  // A pad ID without a row, and a string among the IDs, are `invalid-value`'s to report.
  const isWrong = ({ file, mentions, node }: IdSetting) =>
    !holdsText(node) &&
    mentions[0] !== padPastRows(folder) &&
    mentions.every((other) => other.id >= 0 && !own.includes(other.id)) &&
    !(mentions.some((other) => ends.includes(other.id)) && endWillDo(file));

  const faulty = settings
    .filter(isWrong)
    .flatMap((setting) => setting.mentions.slice(0, 1).map((first) => ({ ...setting, first })));
  return [...groupBy(faulty, ({ first }) => first.id)].map(([wrong, same]): Draft => {
    const places = mapAll(same, ({ first }) => idPlaceOf(first));
    const named = bestContent(folder, wrong);
    const stops = role === 'eos' && same.some(({ file }) => file === stopFile(folder));
    const effect = !generatesText(folder)
      ? 'so the model and the tokenizer disagree'
      : role === 'eos' && !stops
        ? OVERRIDDEN
        : stops && turnEnds.includes(content)
          ? 'so generation does not stop at the end of a reply'
          : ends.includes(wrong)
            ? 'so generation does not stop on it'
            : EFFECTS[role];
    const isTrainedPlaceholder =
      role === 'eos' && named !== undefined && isPlaceholder(folder, named) && rowState(folder, wrong) === 'trained';
    if (isTrainedPlaceholder) {
      const message = `eos_token_id is ${wrong}, and the weights have a trained row for it, but this tokenizer has only the placeholder ${quote(named)} there. The base model's tokenizer files were probably copied over the fine-tune's. Restore the ones that were saved with these weights.`;
      return { at: places[0], token: content, message, related: alsoAt(places[0], places) };
    }
    return {
      at: places[0],
      token: content,
      severity: role === 'pad' || !generatesText(folder) ? 'info' : 'warning',
      message: `${role}_token_id is ${wrong}${named === undefined ? '' : `, which is ${quote(named)}`}, but the ${role} token is ${quote(content)}, ID ${id}, ${effect}. Write ${id}.`,
      related: [
        ...(mention ? [{ at: placeOf(mention), message: 'The role is set here.' }] : []),
        ...alsoAt(places[0], places),
      ],
      fixes: [
        {
          title: `Write ${id}, the ID of ${quote(content)}`,
          plan: () => ({ edits: same.flatMap((setting) => mendId(folder, setting, id)) }),
        },
        ...(stops ? [{ title: `Stop on ${quote(content)} too`, plan: () => ({ edits: addStop(folder, id) }) }] : []),
        ...(named === undefined || !slotsByContent(folder).has(named)
          ? []
          : [{ title: `Make ${quote(named)} the ${role} token everywhere`, plan: () => setRole(folder, role, named) }]),
      ],
    };
  });
}
