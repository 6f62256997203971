import { sampleChat } from '../analysis/chat/sample-chat';
import { isPlaceholder } from '../analysis/placeholders/families';
import { bestContent, bestId, isDefinedToken, writtenId } from '../analysis/tokens/ids';
import { idPlaceOf, placeOf } from '../analysis/tokens/mentions';
import { contestedNames, roleConflicts } from '../analysis/tokens/rival-names';
import { rowState } from '../analysis/weights/rows';
import { addStop, mendId } from '../edits/config-ids';
import { setRole } from '../edits/roles';
import type { Folder } from '../folder/folder';
import { generatesText, holdsText, type IdSetting, idSettings, stopFile } from '../folder/generation';
import { slotsByContent } from '../folder/slots';
import { loadsOf } from '../loaders/loads';
import { firstOf, groupBy } from '../text/collections';
import { quote } from '../text/wording';
import type { Draft, Rule } from './rule';
import { padPastRows } from './support/model-values';
import { alsoAt } from './support/reporting';

const EFFECTS = {
  eos: 'so generation stops on the wrong token',
  bos: 'so generation without a prompt starts from the wrong token',
  pad: 'so the model and the tokenizer pad differently',
};

const OVERRIDDEN = 'so tools that read config.json, and not generation_config.json, stop on the wrong token';

export const configIdMismatch: Rule = {
  name: 'config-id-mismatch',
  severity: 'warning',
  when: "`eos_token_id` or `bos_token_id` in a model's config names another token than the role. For `pad_token_id`, or a model that does not generate, it is info.",
  quiet: "A list holds the role's ID; the ID is the template's end of turn; the role is unset or undefined.",
  fixes:
    "Write the role's ID; give the role to the token that the ID names. None where the ID is a placeholder's and its row was trained: then the tokenizer is the wrong one.",
  check: (folder) => (['eos', 'bos', 'pad'] as const).flatMap((role) => draftsFor(folder, role)),
};

function draftsFor(folder: Folder, role: keyof typeof EFFECTS): Draft[] {
  const { content, mention } = loadsOf(folder).main.specials.roles.get(role) ?? {};
  const id = content !== undefined && isDefinedToken(folder, content) ? bestId(folder, content) : undefined;
  // A class's default is certain only if the class is.
  if (content === undefined || id === undefined || (!mention && !loadsOf(folder).main.known)) return [];
  if (contestedNames(folder).has(content) || roleConflicts(folder).some(({ key }) => key === `${role}_token`))
    return [];
  const settings = idSettings(folder, `${role}_token_id`);
  const turnEnds = role === 'eos' && settings.length ? (sampleChat(folder)?.turnEnds ?? []) : [];
  const accepted = [
    id,
    // Where a written ID is not the loaded one, another rule says why.
    ...(slotsByContent(folder).get(content) ?? []).map((slot) => slot.id),
    ...turnEnds.flatMap((end) => [bestId(folder, end), writtenId(folder, end)]),
  ];
  // A pad ID without a row, and a string among the IDs, are `invalid-value`'s to report.
  const isWrong = ({ mentions, node }: IdSetting) =>
    mentions.length > 0 &&
    !holdsText(node) &&
    mentions[0] !== padPastRows(folder) &&
    mentions.every((other) => other.id >= 0 && !accepted.includes(other.id));

  return [...groupBy(settings.filter(isWrong), ({ mentions }) => firstOf(mentions).id)].map(([wrong, same]): Draft => {
    const places = same.map(({ mentions }) => idPlaceOf(firstOf(mentions)));
    const named = bestContent(folder, wrong);
    const stops = role === 'eos' && same.some(({ file }) => file === stopFile(folder));
    const effect = !generatesText(folder)
      ? 'so the model and the tokenizer disagree'
      : role === 'eos' && !stops
        ? OVERRIDDEN
        : stops && turnEnds.includes(content)
          ? 'so generation does not stop at the end of a reply'
          : EFFECTS[role];
    const isTrainedPlaceholder =
      role === 'eos' && named !== undefined && isPlaceholder(folder, named) && rowState(folder, wrong) === 'trained';
    if (isTrainedPlaceholder) {
      const message = `eos_token_id is ${wrong}, and the weights have a trained row for it, but this tokenizer has only the placeholder ${quote(named)} there. The base model's tokenizer files were probably copied over the fine-tune's. Restore the ones that were saved with these weights.`;
      return { at: firstOf(places), token: content, message, related: alsoAt(firstOf(places), places) };
    }
    return {
      at: firstOf(places),
      token: content,
      severity: role === 'pad' || !generatesText(folder) ? 'info' : 'warning',
      message: `${role}_token_id is ${wrong}${named === undefined ? '' : `, which is ${quote(named)}`}, but the ${role} token is ${quote(content)}, ID ${id}, ${effect}. Write ${id}.`,
      related: [
        ...(mention ? [{ at: placeOf(mention), message: 'The role is set here.' }] : []),
        ...alsoAt(firstOf(places), places),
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
